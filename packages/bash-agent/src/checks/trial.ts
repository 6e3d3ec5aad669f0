import { clipMiddle, installedPrograms, plainText, type Scope, showStep, type ToolResult, type Turn } from "@gaia/core";
import type { Preview, Trials } from "@gaia/sandbox";
import { closedPaths } from "../guard.ts";
import type { Task } from "../requests/task.ts";

export const TRIAL_TIMEOUT_MS = 10_000;
const MAX_COMPLAINT_LENGTH = 240;

/** How a draft did in its checks. */
export interface Verdict {
  /**
   * A `doubtful` draft may not do what was asked, and an `untried` one could not be run. Both can still be delivered,
   * with a warning. A `harmful` one changed, or would change, something that it should not.
   */
  grade: "passed" | "doubtful" | "untried" | "failed" | "harmful";
  /** A clause such as "it printed nothing", for both the model and the user. It is empty if nothing is wrong. */
  problem: string;
  /** A summary of what the draft did. Drafts with the same outcome count as agreeing. */
  outcome: string;
}

/**
 * Opens trials of a folder on this machine: runs on throw-away copies, with no network and no secrets. Returns the
 * reason instead if that is not possible.
 */
export async function trialsOf(
  { turn, setup }: Task,
  root: string,
  { readable = [], hidden: extra = [] }: { readable?: readonly string[]; hidden?: readonly string[] } = {},
): Promise<Trials | string> {
  const { openTrials, SandboxError } = await import("@gaia/sandbox");
  const isWorkingFolder = root === turn.tools.workspace.root;
  const restriction = isWorkingFolder && (await setup.readAccess.restriction(root));
  if (restriction) return `Nothing is tried in this folder, as ${restriction.reason}.`;
  const personal = isWorkingFolder ? await setup.readAccess.restrictedEntries(root) : [];
  const hidden = [
    ...(setup.sandboxPaths.hidden ?? []),
    ...(await closedPaths(turn.tools.workspace)),
    ...personal,
    ...extra,
  ];
  const { env } = await installedPrograms(setup.host);
  const permitted = (scope: Scope): Promise<boolean> => setup.readAccess.permitted(scope);
  const options = { root, env, hidden, readable, permitted, signal: turn.signal };
  return openTrials(options).catch((error: unknown) => {
    if (!(error instanceof SandboxError)) throw error;
    return error.message;
  });
}

/** Shows a trial to the user as a call named `trial`, with its output and how it was judged. */
export function showTrial<Judged extends Verdict & { run?: Preview }>(
  turn: Turn,
  command: string,
  judge: () => Promise<Judged>,
): Promise<Judged> {
  return showStep(turn, "trial", { command }, async (output) => {
    const judged = await judge();
    const { grade, problem, run } = judged;
    if (run?.stdout) output("stdout", run.stdout);
    const ok = grade !== "failed" && grade !== "harmful";
    const summary = grade === "passed" ? "passed" : `${ok ? grade : "rejected"}: ${problem}`;
    const data = {
      grade,
      ...(run && { stdout: run.stdout, stderr: run.stderr, exit_code: run.exitCode }),
      ...(!ok && { error: problem }),
      ...(problem !== "" && { notes: [problem] }),
    };
    const result: ToolResult = { ok, data, text: summary, summary };
    return { value: judged, result };
  });
}

/** The start of what a run wrote to stderr, on one line. */
export function errorSummary(stderr: string): string {
  const lines = plainText(stderr)
    .split("\n")
    .filter((line) => line.trim() !== "");
  return clipMiddle([...new Set(lines)].slice(0, 2).join(" / "), MAX_COMPLAINT_LENGTH).replaceAll("\n", " ");
}

/** Removes the messages that tools print when nothing is wrong, as when `head` closes a pipe. */
export function withoutHarmlessLines(stderr: string): string {
  return stderr.replace(/^.*(Broken pipe|signal 13|Removing leading|binary file matches).*$/gm, "");
}

/** Whether a path is a placeholder, such as /path/to/file, that the model copied from a manual. */
export function isPlaceholderPath(path: string): boolean {
  return /\/path\/to\b|\/your[_/-]/.test(path);
}
