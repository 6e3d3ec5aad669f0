import { setTimeout as sleep } from "node:timers/promises";
import type { Resource, ToolState } from "@gaia/core";
import { ConversationShell } from "../shell/conversation-shell.ts";
import { Tail } from "../shell/live-output.ts";
import type { ShellSession } from "../shell/session.ts";
import { stopCommand } from "./describe-job.ts";
import { ShellJob } from "./shell-jobs.ts";

export const MAX_RUNNING_JOBS = 32;
const MAX_ENDED_JOBS = 16;
const LOG_BYTES = 16 * 1024;
/** How long a job gets to end after each signal. */
const STOP_GRACE_MS = 5000;
/** Nothing reports the end of a job started with `&`, so its processes are polled this often. */
const WATCH_MS = 3000;

/** A command that runs on while the conversation does. */
export interface Job {
  readonly pid: number;
  readonly command: string;
  /** The end of its stdout and stderr. */
  readonly log: Tail;
  readonly ended: Promise<void>;
  /** Undefined while it runs. */
  exitCode: number | undefined;
  /** Ends the job and all that it started, with SIGKILL if need be. Returns whether it has ended. */
  stop(signal: AbortSignal): Promise<boolean>;
}

/** The background jobs of one conversation. Their processes are the shell's, and end with it. */
export class Jobs implements Resource {
  readonly #state: ToolState;
  #jobs: Job[] = [];
  #inShell: ShellJob[] = [];
  #watch: NodeJS.Timeout | undefined;

  constructor(state: ToolState) {
    this.#state = state;
  }

  /** Oldest first. */
  get all(): readonly Job[] {
    return this.#jobs;
  }

  get running(): Job[] {
    return this.#jobs.filter(({ exitCode }) => exitCode === undefined);
  }

  /** The jobs started with `&` that the last `findInShell` found, without those that have ended since. */
  get inShell(): readonly ShellJob[] {
    return this.#inShell;
  }

  /** Asks the shell for the jobs that `&` has started. Call it between commands. */
  async findInShell(): Promise<void> {
    const { session } = this.#state.use(ConversationShell);
    if (!session?.family) return;
    const found = await ShellJob.list(session);
    this.#inShell = found.filter(({ pid }) => !this.#jobs.some((job) => job.pid === pid));
    await this.dropEnded();
  }

  /** Forgets the jobs of the shell that have ended. It does not use the shell, so a command may be running. */
  async dropEnded(): Promise<void> {
    clearTimeout(this.#watch);
    const watched = this.#inShell;
    if (watched.length === 0) return;
    // The processes of a target whose link is lost have gone with it.
    const members =
      (await this.#state
        .use(ConversationShell)
        .session?.family?.members()
        .catch(() => [])) ?? [];
    this.#inShell = this.#inShell.filter((job) => !watched.includes(job) || job.among(members).length > 0);
    clearTimeout(this.#watch);
    if (this.#inShell.length > 0) this.#watch = setTimeout(() => void this.dropEnded(), WATCH_MS).unref();
  }

  async start(session: ShellSession, command: string, signal: AbortSignal): Promise<Job> {
    const log = new Tail(LOG_BYTES);
    const { pid, exitCode } = await session.startJob(command, (chunk) => log.push(chunk), signal);
    const ended = exitCode.then((code) => {
      job.exitCode = code;
    });
    const stop = async (signal: AbortSignal): Promise<boolean> => {
      for (const kill of [stopCommand(pid, this.#state.workspace), `kill -KILL ${pid}`]) {
        if (job.exitCode !== undefined) break;
        await session.run(kill, { signal, timeoutMs: STOP_GRACE_MS });
        await Promise.race([ended, sleep(STOP_GRACE_MS, undefined, { signal, ref: false })]);
      }
      return job.exitCode !== undefined;
    };
    const job: Job = { pid, command, log, ended, exitCode: undefined, stop };
    const forgotten = this.#jobs.filter((each) => each.exitCode !== undefined).slice(0, -MAX_ENDED_JOBS);
    this.#jobs = [...this.#jobs.filter((each) => !forgotten.includes(each)), job];
    return job;
  }

  async close(): Promise<void> {
    clearTimeout(this.#watch);
    this.#jobs = [];
    this.#inShell = [];
  }
}
