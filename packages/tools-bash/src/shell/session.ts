import { posix, win32 } from "node:path";
import { errorCode, isInside, OutputCapture, TaskQueue, type Workspace } from "@gaia/core";
import type { AttendOptions, UserInteraction } from "./attended/user-interaction.ts";
import type { Engine, Execution, StartedJob } from "./engine.ts";
import { shellEnvironment } from "./environment.ts";
import type { ShellLink, Sink } from "./link.ts";
import { LiveOutput, Tail } from "./live-output.ts";
import type { CommandOptions, CommandResult, ShellToolOptions } from "./options.ts";
import type { ProcessFamily, ShellProcess } from "./process-family.ts";
import type { Snapshot } from "./protocol/snapshot.ts";
import { MAX_TIMER_MS, TimeLimit } from "./time-limit.ts";

const LATE_OUTPUT_BYTES = 1024;
/** The time that a server gets to shut down after its job was killed. */
const JOB_GRACE_MS = 2000;
const WAITED_TOO_LONG = Symbol("waited too long");

interface Running {
  link: ShellLink;
  engine: Engine;
  /** Undefined with nobody there. */
  interaction: UserInteraction | undefined;
}

/** What every kind of shell has in common: the queue, the clock, the capture of output and the clean-up. */
export class ShellSession {
  readonly #workspace: Workspace;
  readonly #place: { cwd: string };
  readonly #options: ShellToolOptions;
  readonly #paths: typeof posix;
  readonly #queue = new TaskQueue();
  readonly #late = new Tail(LATE_OUTPUT_BYTES);
  #running: Running | undefined;
  #abortCurrent: () => void = () => {};
  #closing: Promise<void> | undefined;
  #lastId = 0;

  /** Each command starts in `place.cwd`, which is then updated to the directory in which the command ended. */
  constructor(workspace: Workspace, place: { cwd: string }, options: ShellToolOptions) {
    this.#workspace = workspace;
    this.#place = place;
    this.#options = options;
    this.#paths = workspace.system.platform === "win32" ? win32 : posix;
  }

  /** Undefined until a command has run. */
  get snapshot(): Snapshot | undefined {
    return this.#running?.engine.snapshot;
  }

  /** Undefined until the shell has started. */
  get family(): ProcessFamily | undefined {
    return this.#running?.link.family;
  }

  async run(command: string, options: CommandOptions & AttendOptions): Promise<CommandResult> {
    const { timeoutMs = Infinity } = options;
    if (!(timeoutMs > 0)) throw new RangeError(`timeoutMs must be above 0, not ${timeoutMs}.`);
    if (!this.#queue.busy) {
      return this.#enqueue(command, options.signal, (running) => this.#execute(running, command, options, 0));
    }
    const queuedAt = performance.now();
    const waiting = new AbortController();
    const leave = AbortSignal.any([waiting.signal, ...(options.signal ? [options.signal] : [])]);
    const timer = setTimeout(() => waiting.abort(WAITED_TOO_LONG), Math.min(timeoutMs, MAX_TIMER_MS));
    try {
      return await this.#enqueue(command, leave, (running) => {
        clearTimeout(timer);
        return this.#execute(running, command, options, Math.round(performance.now() - queuedAt));
      });
    } catch (error) {
      if (error !== WAITED_TOO_LONG) throw error;
      const nothing = { stdout: "", stderr: "", truncated: false, backgroundOutput: "", cwd: this.#place.cwd };
      const notes = [`It never ran: an earlier command kept the shell busy for all of its ${timeoutMs} ms.`];
      return { ...nothing, exitCode: -1, stopped: "timeout", neverRan: true, notes };
    } finally {
      clearTimeout(timer);
    }
  }

  /** Starts a command that runs on by itself. If it is killed, so is what it started; a daemon may stay. */
  startJob(command: string, output: Sink, signal: AbortSignal): Promise<Pick<StartedJob, "pid" | "exitCode">> {
    return this.#enqueue(command, signal, async ({ engine, link }) => {
      const [id, launchId] = [++this.#lastId, ++this.#lastId];
      const job = await engine.startJob({ id, launchId, command, cwd: this.#place.cwd, stop: signal, output });
      const { lost } = link;
      const own = (member: ShellProcess): boolean => member.commandId === id || job.inGroup(member);
      const leftovers = (members: ShellProcess[]): ShellProcess[] =>
        members.filter((each) => [each, ...each.ancestors].some(own));
      const exitCode = job.exitCode.then(async (code) => {
        if (code > 128 && !lost.aborted)
          await link.family.terminate(leftovers, "SIGTERM", JOB_GRACE_MS).catch(ignoreIfLost(lost));
        return code;
      });
      return { pid: job.pid, exitCode };
    });
  }

  close(): Promise<void> {
    this.#abortCurrent();
    this.#closing ??= this.#queue.add(async () => {
      if (!this.#running) return;
      const { engine, link } = this.#running;
      await link.family.close().catch(ignoreIfLost(link.lost));
      engine.close();
      await link.removeFiles().catch(ignoreIfLost(link.lost));
    });
    return this.#closing;
  }

  #enqueue<Value>(
    command: string,
    signal: AbortSignal | undefined,
    task: (running: Running) => Promise<Value>,
  ): Promise<Value> {
    const check = (): void => {
      if (this.#closing) throw new Error("the shell has been closed; nothing was run.");
      if (command.includes("\0")) throw new Error("a command cannot hold a NUL byte; write it as printf '\\0'.");
      signal?.throwIfAborted();
    };
    return this.#queue.add(async () => {
      check();
      this.#running ??= await this.#start();
      check();
      const release = this.#running.link.hold();
      return task(this.#running).finally(release);
    }, signal);
  }

  async #start(): Promise<Running> {
    const { startEngine } = await import("./start-engine.ts");
    const { user, pty = true } = this.#options;
    const attended = user !== undefined;
    const env = shellEnvironment(this.#workspace.env, attended);
    const lateOutput: Sink = (chunk) => this.#late.push(chunk);
    const interaction =
      user && new (await import("./attended/user-interaction.ts")).UserInteraction(user, this.#workspace);
    return {
      ...(await startEngine(this.#workspace, { env, lateOutput, attended }, pty)),
      interaction,
    };
  }

  async #execute(
    { engine, link, interaction }: Running,
    command: string,
    options: CommandOptions & AttendOptions,
    waitedMs: number,
  ): Promise<CommandResult> {
    const { timeoutMs = Infinity, signal, maxOutputBytes, onOutput } = options;
    const captured = { stdout: new OutputCapture(maxOutputBytes), stderr: new OutputCapture(maxOutputBytes) };
    const live = onOutput && new LiveOutput(onOutput);
    const { isAbsolute, normalize, relative } = this.#paths;
    const notes: string[] = [];
    const stopper = new AbortController();
    const abort = (): void => stopper.abort("abort");
    const limit = new TimeLimit(timeoutMs - waitedMs, () => stopper.abort("timeout"));
    const output: Execution["output"] = (stream, chunk) => {
      captured[stream].push(chunk);
      live?.push(stream, chunk);
    };
    const attended = (options.withoutTerminal ? undefined : interaction)?.attend(command, options, {
      output,
      waiting: (forUser) => (forUser ? limit.pause() : limit.start()),
      stop: (reason) => stopper.abort(reason),
    });
    let answered: Pick<CommandResult, "answers"> | undefined;
    let cwd = this.#place.cwd;
    const execution: Execution = {
      id: ++this.#lastId,
      command,
      cwd,
      stop: stopper.signal,
      began: (actual) => {
        if (actual !== cwd && relative(actual, cwd) !== "" && isInside(actual, cwd))
          notes.push(`${cwd} no longer exists, so the command ran in ${actual}.`);
        cwd = actual;
        limit.start();
      },
      output: attended?.output ?? output,
      terminalUse: attended?.terminalUse,
      prompted: () => stopper.abort("prompt"),
      ended: () => {
        limit.lift();
        signal?.removeEventListener("abort", abort);
        this.#abortCurrent = () => {};
      },
      note: (text) => notes.push(text),
    };

    this.#abortCurrent = abort;
    signal?.addEventListener("abort", abort);
    let dropped = false;
    const reportDrop = (error: unknown): number => {
      if (error !== link.lost.reason || errorCode(error) !== "dropped") throw error;
      dropped = true;
      notes.push((error as Error).message);
      return -1;
    };
    const work = (): Promise<number> =>
      engine
        .run(execution)
        .catch(reportDrop)
        .finally(async () => {
          execution.ended();
          answered = await attended?.finish(engine.snapshot);
          live?.end();
        });
    const exitCode = await (this.#workspace.supervise?.(work, execution.note) ?? work());
    this.#place.cwd = normalize(!dropped && engine.cwd && isAbsolute(engine.cwd) ? engine.cwd : cwd);
    const stopped = dropped ? "dropped" : (stopper.signal.reason as CommandResult["stopped"]);
    if (stopped === "timeout" && waitedMs > 0) notes.push(`It spent ${waitedMs} ms waiting for an earlier command.`);
    return {
      stdout: captured.stdout.text(),
      stderr: link.hideScriptPaths(captured.stderr.text()),
      exitCode: stopped ? -1 : exitCode,
      ...(stopped && { stopped }),
      ...answered,
      truncated: captured.stdout.truncated || captured.stderr.truncated,
      cwd: this.#place.cwd,
      backgroundOutput: options.screen ? "" : this.#late.take(false),
      notes,
    };
  }
}

/** For `catch`: ignores a failed clean-up if the link is lost, since its processes and files have gone with it. */
function ignoreIfLost(lost: AbortSignal): (error: unknown) => void {
  return (error) => {
    if (!lost.aborted) throw error;
  };
}
