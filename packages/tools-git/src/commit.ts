import { plainText, type ToolContext } from "@gaia/core";
import { Git, GitError } from "./git.ts";
import { DIFF_FLAGS } from "./inert-git.ts";
import { nulTerminated } from "./names.ts";
import { type Patch, readPatch } from "./patch.ts";
import type { Repository } from "./repository.ts";
import { withScratchIndex } from "./scratch-index.ts";

/** Hooks may run a test suite. */
const COMMIT_TIMEOUT_MS = 300_000;
/** Whoever approves sees more of a diff than a model does. */
const MAX_PREVIEW_BYTES = 256 * 1024;
/** A split index would put a new shared part into the real .git. */
const WHOLE_INDEX = ["core.splitIndex=false"];

/** What a commit would hold. Paths are raw and start at the top of the work tree. */
export interface Draft {
  parent: string | undefined;
  tree: string;
  toStage: string[];
  patch: Patch;
}

/** Works out a commit without writing to the repository or running any of its programs. */
export async function draftCommit(context: ToolContext, repository: Repository, pathspecs: string[]): Promise<Draft> {
  const parent = await repository.lookUp("HEAD");
  const changed = pathspecs.length > 0 ? await repository.status(pathspecs, ["-uall", "--no-renames"]) : [];
  // A name that ends in a slash is another repository, which a commit could only point to.
  const toStage = changed.filter(({ code, path }) => code[1] !== " " && !path.endsWith("/")).map(({ path }) => path);
  return withScratchIndex(context.workspace, repository, async (index, objects) => {
    const git = repository.git.with({ cwd: repository.top, env: { ...index, ...objects }, settings: WHOLE_INDEX });
    await stage(git, toStage);
    if ((await git.fields(["ls-files", "-z", "--unmerged"])).length > 0) {
      throw new GitError("There are unresolved conflicts (see git_status). Mend those files and name them in paths.");
    }
    const tree = (await git.run(["write-tree"])).stdout.trim();
    const patch = await readPatch(git, (flags) => ["diff", "--cached", ...DIFF_FLAGS, ...flags], MAX_PREVIEW_BYTES);
    return { parent, tree, toStage, patch };
  });
}

/** Commits a draft with the user's own settings, filters and hooks. The real index changes only once that is done. */
export async function makeCommit(
  context: ToolContext,
  repository: Repository,
  draft: Draft,
  message: string,
): Promise<{ id: string; files: string[]; warning?: string }> {
  const { workspace, signal } = context;
  const env = { ...workspace.env, GIT_EDITOR: "true", GIT_TERMINAL_PROMPT: "0" };
  const users = await Git.find(workspace, { cwd: repository.top, env, signal, timeoutMs: COMMIT_TIMEOUT_MS });
  // Once the commit exists it must be reported and the index must follow, cancelled or not.
  const reader = repository.git.with({ cwd: repository.top, signal: undefined });
  const reflogAction = `commit (gaia-bash ${Math.random().toString(36).slice(2, 8)})`;
  let warning: string | undefined;
  try {
    await withScratchIndex(workspace, repository, async (index) => {
      const git = users.with({ env: { ...index, GIT_REFLOG_ACTION: reflogAction }, settings: WHOLE_INDEX });
      await stage(git, draft.toStage);
      await commit(context, git, message);
    });
  } catch (error) {
    // Git may have been stopped in a post-commit hook. The reflog tells our commit from someone else's.
    const last = await reader.attempt(["log", "-g", "-1", "--no-show-signature", "--format=%gs", "HEAD", "--"]);
    if (!last.stdout.startsWith(reflogAction)) throw error;
    warning = "Git was stopped after it had made the commit, so a post-commit hook may not have finished.";
  }
  const id = (await reader.run(["rev-parse", "HEAD"])).stdout.trim();
  const range = draft.parent ? [draft.parent, id] : ["--root", id];
  const files = await reader.fields(["diff-tree", "-r", "-z", "--name-only", "--no-commit-id", ...range]);
  const touched = new Set([...files, ...draft.toStage, ...draft.patch.files.map(({ path }) => path)]);
  const stale = await catchUp(users.with({ signal: undefined, env: { GIT_LITERAL_PATHSPECS: "1" } }), [...touched]);
  return { id, files, warning: stale ?? warning };
}

async function stage(git: Git, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { stdin: nulTerminated(paths) });
}

async function commit(context: ToolContext, git: Git, message: string): Promise<void> {
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  // Without --cleanup, a user's setting could drop a line such as "#12 is fixed".
  const { exitCode, stdout, stderr } = await git
    .with({ settings: ["i18n.commitEncoding=UTF-8"] })
    .attempt(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
      stdin: message,
      onOutput: (stream, chunk) => context.output(stream, decoders[stream].decode(chunk, { stream: true })),
    });
  if (exitCode === 0) return;
  throw new GitError(`git commit exited with ${exitCode}:\n${plainText(stdout + stderr).trim() || "(no output)"}\n`);
}

/** Brings only the committed paths of the real index up to HEAD, so that whatever else it holds stays. */
async function catchUp(git: Git, paths: string[]): Promise<string | undefined> {
  if (paths.length === 0) return undefined;
  const args = ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"];
  for (let tries = 1; ; tries++) {
    const { exitCode, stderr } = await git.attempt(args, { stdin: nulTerminated(paths) });
    if (exitCode === 0) return undefined;
    if (tries === 10) return `The index could not be updated; run git reset. ${stderr.trim().split("\n", 1)[0]}`;
    // An editor's own `git status` holds the lock for a moment.
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}
