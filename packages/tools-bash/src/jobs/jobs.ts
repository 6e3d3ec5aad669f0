import type { Resource } from "@gaia/core";
import { Tail } from "../shell/live-output.ts";
import type { ShellSession } from "../shell/session.ts";

export const MAX_RUNNING_JOBS = 32;
const MAX_ENDED_JOBS = 16;
const LOG_BYTES = 16 * 1024;

/** A command that runs on while the conversation does. */
export interface Job {
  readonly pid: number;
  readonly command: string;
  /** The end of its stdout and stderr. */
  readonly log: Tail;
  readonly ended: Promise<void>;
  /** Undefined while it runs. */
  exitCode: number | undefined;
}

/** The background jobs of one conversation. Their processes are the shell's, and end with it. */
export class Jobs implements Resource {
  #jobs: Job[] = [];

  /** Oldest first. */
  get all(): readonly Job[] {
    return this.#jobs;
  }

  get running(): Job[] {
    return this.#jobs.filter(({ exitCode }) => exitCode === undefined);
  }

  async start(session: ShellSession, command: string, signal: AbortSignal): Promise<Job> {
    const log = new Tail(LOG_BYTES);
    const { pid, exitCode } = await session.startJob(command, (chunk) => log.push(chunk), signal);
    const ended = exitCode.then((code) => {
      job.exitCode = code;
    });
    const job: Job = { pid, command, log, ended, exitCode: undefined };
    const forgotten = this.#jobs.filter((each) => each.exitCode !== undefined).slice(0, -MAX_ENDED_JOBS);
    this.#jobs = [...this.#jobs.filter((each) => !forgotten.includes(each)), job];
    return job;
  }

  async close(): Promise<void> {
    this.#jobs = [];
  }
}
