import { KILLED, runJob } from "./bash-protocol.ts";
import type { Execution, JobRequest, Site, StartedJob } from "./engine.ts";
import { quote } from "./quoting.ts";

const START_MS = 15_000;

/**
 * Has a persistent shell fork a job. Job control gives the job a process group. Its parent is an orphan, which the
 * shell's `wait` knows nothing of, and which writes the job's pid and later its exit code.
 */
export async function forkJob(
  { id, launchId, command, cwd, output }: JobRequest,
  quotedCwd: string,
  { files, family }: Site,
  run: (execution: Execution) => Promise<number>,
): Promise<StartedJob> {
  const [log, status] = [await files.fifo(), await files.fifo()];
  const script = await files.script(`${command}\n`);
  const stop = AbortSignal.timeout(START_MS);
  let lines = "";
  let reportPid = (): void => {};
  const reported = new Promise<void>((resolve) => {
    reportPid = resolve;
    stop.addEventListener("abort", () => resolve());
  });
  const exitCode = new Promise<number>((resolve) => {
    status.onClose = () => {
      log.drain();
      script.discard();
      reportPid();
      resolve(Number(lines.split("\n")[1] || KILLED));
    };
  });
  log.sink = output;
  status.sink = (chunk) => {
    lines = (lines + Buffer.from(chunk).toString()).slice(0, 64);
    reportPid();
  };

  const job = `( ${runJob({ id, marker: family.marker, cwd: quotedCwd, path: script.path })} ) >&3 2>&3 3>&-`;
  const print = (word: string): string => `\\builtin printf '%s\\n' "${word}"`;
  const parent = `\\builtin set -m; ${job} & \\builtin set +m; ${print("$!")}; \\builtin wait "$!" && ((1)); ${print("$?")}`;
  const launch = `\\builtin shopt -u expand_aliases\n( { ${parent}; } & ) >|${quote(status.path)} 2>/dev/null 3>|${quote(log.path)}`;
  const ignore = (): void => {};
  const deaf = { began: ignore, output: ignore, prompted: ignore, ended: ignore, note: ignore };
  try {
    await run({ id: launchId, command: launch, cwd, stop, ...deaf });
  } finally {
    log.retire(output);
    status.retire(status.sink);
  }
  await reported;
  const pid = Number.parseInt(lines, 10);
  if (!(pid > 0)) throw new Error("the shell could not start a process.");
  return { pid, exitCode, inGroup: ({ innerGroup }) => innerGroup === pid };
}
