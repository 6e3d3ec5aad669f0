import { decodeText, plainText, type StreamName, type ToolContext } from "@gaia/core";
import { type CommitDraft, stage, WHOLE_INDEX } from "./draft.ts";
import { Git, GitError } from "./git.ts";
import { nulTerminated } from "./names.ts";
import type { Repository } from "./repository.ts";
import { withScratchIndex } from "./scratch-index.ts";

/** Hooks may run a test suite. */
const COMMIT_TIMEOUT_MS = 300_000;
/** Output is passed on in whole lines, so that no character is cut in two, unless a line is longer than this. */
const MAX_LINE_BYTES = 64 * 1024;

/** Commits a draft with the user's own settings, filters and hooks. The real index changes only once that is done. */
export async function makeCommit(
  context: ToolContext,
  repository: Repository,
  draft: CommitDraft,
  message: string,
): Promise<{ id: string; files: string[]; warning?: string }> {
  const { workspace, signal } = context;
  const env = { ...workspace.env, GIT_EDITOR: "true", GIT_TERMINAL_PROMPT: "0" };
  const users = await Git.find(workspace, { cwd: repository.top, env, signal, timeoutMs: COMMIT_TIMEOUT_MS });
  // This git ignores cancellation: once the commit exists, it must be reported and the index updated.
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

async function commit(context: ToolContext, git: Git, message: string): Promise<void> {
  const held = { stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  const passOn = (stream: StreamName, chunk?: Uint8Array): void => {
    const bytes = Buffer.concat(chunk ? [held[stream], chunk] : [held[stream]]);
    const end = chunk && bytes.length < MAX_LINE_BYTES ? bytes.lastIndexOf("\n") + 1 : bytes.length;
    held[stream] = bytes.subarray(end);
    if (end > 0) context.output(stream, decodeText(bytes.subarray(0, end)));
  };
  // Without --cleanup, a user's setting could drop a line such as "#12 is fixed".
  const { exitCode, stdout, stderr } = await git
    .with({ settings: ["i18n.commitEncoding=UTF-8"] })
    .attempt(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { stdin: message, onOutput: passOn });
  passOn("stdout");
  passOn("stderr");
  if (exitCode === 0) return;
  throw new GitError(`git commit exited with ${exitCode}:\n${plainText(stdout + stderr).trim() || "(no output)"}\n`);
}

/** Resets only the committed paths of the real index to HEAD, so that whatever else is staged stays. */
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
