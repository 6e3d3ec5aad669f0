import type { Execution, JobRequest, StartedJob } from "../engine.ts";
import type { ShellLink } from "../link.ts";
import { KILLED, runJob } from "../protocol/bash-protocol.ts";
import { quote } from "../quoting.ts";

const START_MS = 15_000;

/**
 * Has a persistent shell fork a job. Job control gives the job its own process group. Its parent is an orphaned
 * subshell, so the shell's `wait` does not wait for it. That parent writes the job's pid, and later its exit code.
 */
export async function forkJob(
  { id, launchId, command, cwd, output }: JobRequest,
  quotedCwd: string,
  link: ShellLink,
  run: (execution: Execution) => Promise<number>,
): Promise<StartedJob> {
  const { family } = link;
  const [log, status] = [await link.output(), await link.output()];
  const script = await link.script(`${command}\n`);
  const stop = AbortSignal.timeout(START_MS);
  let lines = "";
  let reportPid = (): void => {};
  const reported = new Promise<void>((resolve) => {
    reportPid = resolve;
    stop.addEventListener("abort", () => resolve());
  });
  const exitCode = new Promise<number>((resolve) => {
    status.onClose = () => {
      script.discard();
      reportPid();
      resolve(log.flush().then(() => Number(lines.split("\n")[1] || KILLED)));
    };
  });
  const readStatus = (chunk: Uint8Array): void => {
    lines = (lines + Buffer.from(chunk).toString()).slice(0, 64);
    reportPid();
  };
  log.attach(output);
  status.attach(readStatus);

  const job = `( ${runJob({ id, marker: family.marker, cwd: quotedCwd, path: script.path })} ) >&3 2>&3 3>&-`;
  const print = (word: string): string => `\\builtin printf '%s\\n' "${word}"`;
  const parent = `\\builtin set -m; ${job} & \\builtin set +m; ${print("$!")}; \\builtin wait "$!" && ((1)); ${print("$?")}`;
  const launch = `\\builtin shopt -u expand_aliases\n( { ${parent}; } & ) >|${quote(status.path)} 2>/dev/null 3>|${quote(log.path)}`;
  const ignore = (): void => {};
  const silent = { began: ignore, output: ignore, prompted: ignore, ended: ignore, note: ignore };
  try {
    await run({ id: launchId, command: launch, cwd, stop, ...silent });
  } finally {
    await Promise.all([log.retire(output), status.retire(readStatus)]);
  }
  await reported;
  link.lost.throwIfAborted();
  const pid = Number.parseInt(lines, 10);
  if (!(pid > 0)) throw new Error("the shell could not start a process.");
  family.addGroup(pid);
  return { pid, exitCode, inGroup: ({ innerGroup }) => innerGroup === pid };
}
