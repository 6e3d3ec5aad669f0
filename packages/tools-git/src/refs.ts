import { fallBackTo } from "@gaia/core";
import { GitError } from "./git.ts";
import { describeObjects } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** `commit:path`, `:path` or `:2:path`. A colon between braces, as in `main@{12:00}`, is part of the commit's name. */
const WITH_PATH = /^(?<commit>:[0-3](?=:)|(?:[^:{]|\{[^}]*\})*):(?<path>.*)$/s;

/** One thing that a ref names, with any tags taken off. */
export interface RefTarget {
  ref: string;
  id: string;
  /** A whole commit's tree, or an empty one, counts as a commit. */
  type: "commit" | "tree" | "blob";
  /** From the top of the work tree, where the ref tells it. */
  path?: string;
}

/** What a ref names: one thing, several for a range, or none if git does not know it. */
export async function targetsOf(repository: Repository, ref: string): Promise<RefTarget[]> {
  const { stdout } = await repository.git.attempt(["rev-parse", "--revs-only", ref, "--"]);
  const ids = stdout.match(/[\da-f]{40,64}/g) ?? [];
  const objects = await describeObjects(
    repository.git,
    ids.map((id) => `${id}^{}`),
  );
  const path = ids.length === 1 ? await pathIn(repository, ref) : undefined;
  return objects.flatMap((object): RefTarget | [] => {
    if (!object) return [];
    const { id, type, size } = object;
    if (type === "blob") return { ref, id, type, path };
    return { ref, id, type: type === "tree" && size > 0 && path !== "" ? "tree" : "commit", path };
  });
}

/** Refuses what git could take for an option. No real ref starts with a dash. */
export function checkedRef(ref: string): string {
  if (ref.startsWith("-") || ref.includes("\0")) {
    throw new GitError(`${JSON.stringify(ref)} is not a ref, and options are not accepted. Give one such as HEAD~1.`);
  }
  return ref;
}

/** An error that says why a ref names nothing, and what to try instead. */
export async function unknownRef(repository: Repository, ref: string): Promise<GitError> {
  if (!(await repository.lookUp("HEAD"))) return new GitError(`There are no commits yet, so ${ref} does not exist.`);
  const [, commit, path] = /^([^:]+):(.+)$/s.exec(ref) ?? [];
  if (commit && (await repository.lookUp(commit))) return new GitError(`The path ${path} does not exist in ${commit}.`);
  const { workspace, state } = repository.context;
  const isFile = await workspace.stat(state.resolve(ref)).catch(fallBackTo(undefined));
  const advice = isFile ? `It is a path; its committed version is HEAD:${ref}` : "git_log lists the commits.";
  return new GitError(`There is no commit, branch or tag ${JSON.stringify(ref)}. ${advice}`);
}

/** A path after a tree's id starts at some folder, and so is not known. */
async function pathIn(repository: Repository, ref: string): Promise<string | undefined> {
  const { commit, path } = WITH_PATH.exec(ref)?.groups ?? {};
  if (commit === undefined || path === undefined) return undefined;
  const inIndex = commit === "" || commit.startsWith(":");
  if (!inIndex && !(await repository.lookUp(`${commit}^{commit}`))) return undefined;
  return /^\.\.?\//.test(path) ? repository.fromTop(path) : path;
}
