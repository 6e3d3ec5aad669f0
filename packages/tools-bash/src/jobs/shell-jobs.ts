import type { ShellProcess } from "../shell/process-family.ts";
import type { ShellSession } from "../shell/session.ts";

/** `$?` is expanded before `jobs` runs, so the next command still sees the status of the user's last one. */
const LIST_JOBS = 'builtin eval "builtin jobs -rl; (builtin exit $?)" && builtin :';
/** A job's first line has its number, a pid and its state. Each further process of a pipeline has a pid and a `|`. */
const FIRST_LINE = /^\[\d+\][+-]?\s+(\d+)\s+\S+\s+(.*)$/;
const PIPED_LINE = /^\s+(\d+)\s+(?:\S+\s+)?(\|.*)$/;
const TIMEOUT_MS = 5000;
const STOP_GRACE_MS = 2000;

/** A command that `&` has left running in the shell. Its output goes to the shell, so it has no log. */
export class ShellJob {
  readonly pid: number;
  command: string;
  readonly #pids: number[];
  readonly #session: ShellSession;

  /** Asks the shell for its running jobs. */
  static async list(session: ShellSession): Promise<ShellJob[]> {
    const { stdout } = await session.run(LIST_JOBS, { timeoutMs: TIMEOUT_MS });
    const jobs: ShellJob[] = [];
    for (const line of stdout.split(/\r?\n/)) {
      const [first, piped, last] = [FIRST_LINE.exec(line), PIPED_LINE.exec(line), jobs.at(-1)];
      if (first) jobs.push(new ShellJob(session, Number(first[1]), first[2] ?? ""));
      else if (last) {
        if (piped) last.#pids.push(Number(piped[1]));
        last.command += ` ${(piped?.[2] ?? line).trim()}`;
      }
    }
    for (const job of jobs) job.command = job.command.trimEnd();
    return jobs;
  }

  private constructor(session: ShellSession, pid: number, command: string) {
    this.#session = session;
    this.pid = pid;
    this.#pids = [pid];
    this.command = command;
  }

  /** Picks this job's processes out of the shell's. */
  among(members: readonly ShellProcess[]): ShellProcess[] {
    return members.filter((each) => [each, ...each.ancestors].some(({ innerPid }) => this.#pids.includes(innerPid)));
  }

  /** Ends the job and all that it started, with SIGKILL if need be. Returns whether it has ended. */
  async stop(): Promise<boolean> {
    const { family } = this.#session;
    await family?.terminate((members) => this.among(members), "SIGTERM", STOP_GRACE_MS);
    return this.among((await family?.members()) ?? []).length === 0;
  }
}
