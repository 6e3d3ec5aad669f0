import { OutputCapture } from "@gaia/core";
import { type Comparison, listChanges } from "./changes.ts";
import { changedUnderFilter, LEFT_OUT } from "./compare.ts";
import { credentialsIn, credentialsOnDisk } from "./credentials.ts";
import { filteredFiles } from "./filters.ts";
import { type Git, GitError } from "./git.ts";
import { DIFF_FLAGS } from "./inert-git.ts";
import { fromRaw, nulTerminated } from "./names.ts";
import type { Note } from "./notes.ts";
import type { Patch } from "./patch.ts";
import { streamPatch } from "./patch-stream.ts";
import type { Repository } from "./repository.ts";
import { withScratchIndex } from "./scratch-index.ts";
import { uncheckedFilter } from "./work-tree.ts";

/** Whoever approves sees more of a diff than a model does. */
const MAX_PREVIEW_BYTES = 256 * 1024;
/** A split index would put a new shared part into the real .git. */
export const WHOLE_INDEX: readonly string[] = ["core.splitIndex=false"];

/** What a commit would hold. Paths are raw and start at the top of the work tree. */
export interface CommitDraft {
  parent: string | undefined;
  tree: string;
  toStage: string[];
  /** Untracked credential files that the paths cover without naming them. */
  leftOut: { path: string }[];
  /**
   * Credential files that would be committed. `isNew` means that the last commit lacks the file, or it held no
   * credentials there.
   */
  credentials: { path: string; isNew: boolean }[];
  /** For whoever approves. */
  patch: Patch;
  /**
   * For the model that writes the message. It leaves out credential files, and filtered files, since a filter may be
   * there to encrypt them.
   */
  publicPatch: Patch;
}

/** Works out a commit without writing to the repository or running any of its programs. */
export async function draftCommit(repository: Repository, pathspecs: string[]): Promise<CommitDraft> {
  const [parent, { toStage, leftOut, notes }] = await Promise.all([
    repository.lookUp("HEAD"),
    choose(repository, pathspecs),
  ]);
  return withScratchIndex(repository.context.workspace, repository, async (index, objects) => {
    const git = repository.git.with({ cwd: repository.top, env: { ...index, ...objects }, settings: WHOLE_INDEX });
    await stage(git, toStage);
    if ((await git.fields(["ls-files", "-z", "--unmerged"])).length > 0) {
      throw new GitError("There are unresolved conflicts (see git_status). Mend those files and name them in paths.");
    }
    const tree = (await git.run(["write-tree"])).stdout.trim();
    const comparison: Comparison = { git, args: (flags) => ["diff", "--cached", ...DIFF_FLAGS, ...flags] };
    const { changes, files } = await listChanges(comparison);
    const without = async (hidden: Note[]): Promise<Patch> => {
      const output = new OutputCapture(MAX_PREVIEW_BYTES);
      await streamPatch(comparison, changes, { hidden: new Set(hidden.map(({ path }) => path)), output });
      return { content: output.text(), files, truncated: output.truncated, notes: hidden };
    };
    const found = await credentialsIn(repository, comparison, changes);
    const secret = [...found.keys()].map((path) => ({ path, says: LEFT_OUT }));
    const credentials = changes.flatMap(({ path, newId }) =>
      newId && found.has(path) ? { path, isNew: !found.get(path)?.already } : [],
    );
    // A new file is shown as it is on disk. An existing filtered file is hidden, because without its filter every line
    // would seem changed.
    const added = new Set(changes.filter(({ status }) => status === "A").map(({ path }) => path));
    const patch = await without(notes.filter(({ path }) => !added.has(path)));
    const publicPatch = secret.length + notes.length > 0 ? await without([...notes, ...secret]) : patch;
    return { parent, tree, toStage, leftOut, credentials, patch, publicPatch };
  });
}

export async function stage(git: Git, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { stdin: nulTerminated(paths) });
}

/** The files to stage, with a note for each whose diff cannot be known before its filter has run. */
async function choose(
  repository: Repository,
  pathspecs: string[],
): Promise<Pick<CommitDraft, "toStage" | "leftOut"> & { notes: Note[] }> {
  const listed = pathspecs.length > 0 ? await repository.status(pathspecs, ["-uall", "--no-renames"]) : [];
  // A name that ends in a slash is another repository, which a commit could only point to.
  const changed = listed.filter(({ code, path }) => code[1] !== " " && !path.endsWith("/"));
  const present = changed.filter(({ code }) => code[1] !== "D").map(({ path }) => path);
  const isUntracked = (code: string): boolean => code === "??" || code === " A";
  const unnamed = changed
    .filter(({ code, path }) => isUntracked(code) && !pathspecs.includes(`:(top,literal)${fromRaw(path)}`))
    .map(({ path }) => path);
  const [filtered, secret] = await Promise.all([
    filteredFiles(repository, present),
    credentialsOnDisk(repository, unnamed),
  ]);
  const toStage = [];
  const leftOut = [];
  const notes = [];
  for (const { code, path } of changed) {
    const { state, filter = "" } = filtered.get(path) ?? {};
    if (secret.has(path)) leftOut.push({ path });
    else if (state !== "same") {
      toStage.push(path);
      if (state)
        notes.push((state === "changed" || isUntracked(code) ? changedUnderFilter : uncheckedFilter)(path, filter));
    }
  }
  return { toStage, leftOut, notes };
}
