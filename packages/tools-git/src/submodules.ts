import { describeError, fallBackTo, isLinkFailure } from "@gaia/core";
import { type GitSettings, readSettings } from "./inert-git.ts";
import { fromRaw } from "./names.ts";
import type { Note } from "./notes.ts";
import type { Repository } from "./repository.ts";

const WHOLE = ":(top)";

export interface Submodule {
  /** From the top of the work tree; raw. */
  path: string;
  /** What git is set to pass over in it: `none`, `untracked`, `dirty` (all but its commit) or `all`. */
  ignore: string;
  /** The part of it that was asked for; none means all. */
  pathspecs: string[];
}

/** The submodules that pathspecs of `Repository.pathspec` cover or lead into; without any, all. */
export async function submodules(repository: Repository, wanted: readonly string[] = []): Promise<Submodule[]> {
  const { git, top, settings } = repository;
  const entries = await git.with({ cwd: top }).fields(["ls-files", "--stage", "-z"]);
  const paths = entries.flatMap((entry) => /^160000 \w+ 0\t(.*)/s.exec(entry)?.[1] ?? []);
  if (paths.length === 0) return [];
  const declared = await gitmodules(repository);
  return paths.flatMap((path) => {
    const parts = wanted.flatMap((pathspec) => within(fromRaw(path), pathspec));
    if (wanted.length > 0 && parts.length === 0) return [];
    const [pathKey = ""] = [...declared].find(([key, value]) => key.endsWith(".path") && value === path) ?? [];
    const key = pathKey.replace(/path$/, "ignore");
    const ignore = settings.get(key) ?? declared.get(key) ?? settings.get("diff.ignoresubmodules") ?? "none";
    return { path, ignore, pathspecs: parts.includes(WHOLE) ? [] : parts };
  });
}

/** Does `work` in each submodule whose files git would look at, and gives a note for each where that failed. */
export async function inSubmodules(
  repository: Repository,
  list: readonly Submodule[],
  work: (inner: Repository, submodule: Submodule) => Promise<void>,
): Promise<Note[]> {
  const notes: Note[] = [];
  for (const submodule of list.filter(({ ignore }) => ignore !== "all" && ignore !== "dirty")) {
    try {
      const inner = await repository.submodule(submodule.path);
      if (inner) await work(inner, submodule);
    } catch (error) {
      repository.context.signal.throwIfAborted();
      if (isLinkFailure(error)) throw error;
      const why = describeError(error).split("\n", 1)[0]?.replace(/\.$/, "");
      notes.push({ path: submodule.path, says: `Could not look inside the submodule (${why})` });
    }
  }
  return notes;
}

/** A sentence for a path that git knows nothing of because it lies in a submodule. */
export async function submoduleHint(repository: Repository, pathspec: string): Promise<string | undefined> {
  const holder = (await submodules(repository, [pathspec])).find(({ pathspecs }) => pathspecs[0]?.includes("literal)"));
  return holder && `It is in the submodule ${repository.fromCwd(fromRaw(holder.path))}; cd there first.`;
}

async function gitmodules(repository: Repository): Promise<GitSettings> {
  const file = repository.absolute(".gitmodules");
  const found = await repository.context.workspace.stat(file, { followLinks: false });
  // It may hold conflict marks.
  return found?.kind === "file" ? readSettings(repository.git, "--file", file).catch(fallBackTo(new Map())) : new Map();
}

/** The pathspecs that match, from inside `folder`, what one matches there from outside. */
function within(folder: string, pathspec: string): string[] {
  const [, magic = "", path = ""] = /^(:\(.*?\))(.*)$/s.exec(pathspec) ?? [];
  if (path === "" || `${folder}/`.startsWith(`${path}/`)) return [WHOLE];
  if (path.startsWith(`${folder}/`)) return [magic + path.slice(folder.length + 1)];
  // A star matches slashes too, so it can stand for the rest of the folder's name, or for more.
  const star = magic.includes("literal") ? -1 : path.indexOf("*");
  if (star === -1 || !folder.startsWith(path.slice(0, star))) return [];
  return [path.slice(star), path.slice(star).replace(/^\*+\//, "")].map((rest) => magic + rest);
}
