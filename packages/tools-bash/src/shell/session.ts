import { isAbsolute, normalize, relative } from "node:path";
import { isInside, OutputCapture, type Workspace } from "@gaia/core";
import type { Engine, Execution, Sink, Site, StartedJob } from "./engine.ts";
import { shellEnvironment } from "./environment.ts";
import { LiveOutput, Tail } from "./live-output.ts";
import type { Member } from "./process-family.ts";
import type { CommandOptions, CommandResult, ShellOptions } from "./shell.ts";
import type { Snapshot } from "./snapshot.ts";
import { Turns } from "./turns.ts";

const LATE_OUTPUT_BYTES = 1024;
/** The time that a server gets to shut down after its job was killed. */
const JOB_GRACE_MS = 2000;
/** Node's timers fire at once beyond this. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const WAITED_TOO_LONG = Symbol("waited too long");

interface Running {
  site: Site;
  engine: Engine;
}

/** What every kind of shell has in common: the queue, the clock, the capture of output and the clean-up. */
export class ShellSession {
  readonly #workspace: Workspace;
  readonly #place: { cwd: string };
  readonly #options: ShellOptions;
  readonly #turns = new Turns();
  readonly #late = new Tail(LATE_OUTPUT_BYTES);
  #running: Running | undefined;
  #abortCurrent: () => void = () => {};
  #closing: Promise<void> | undefined;
  #lastId = 0;

  /** Each command starts in `place.cwd`, and leaves there where it ended. */
  constructor(workspace: Workspace, place: { cwd: string }, options: ShellOptions) {
    this.#workspace = workspace;
    this.#place = place;
    this.#options = options;
  }

  /** Undefined until a command has run. */
  get snapshot(): Snapshot | undefined {
    return this.#running?.engine.snapshot;
  }

  /** Undefined until the shell has started. */
  get family(): Site["family"] | undefined {
    return this.#running?.site.family;
  }

  async run(command: string, options: CommandOptions): Promise<CommandResult> {
    const { timeoutMs = Infinity } = options;
    if (!(timeoutMs > 0)) throw new RangeError(`timeoutMs must be above 0, not ${timeoutMs}.`);
    if (!this.#turns.busy) {
      return this.#inTurn(command, options.signal, (running) => this.#execute(running, command, options, 0));
    }
    const queuedAt = performance.now();
    const waiting = new AbortController();
    const leave = AbortSignal.any([waiting.signal, ...(options.signal ? [options.signal] : [])]);
    const timer = setTimeout(() => waiting.abort(WAITED_TOO_LONG), Math.min(timeoutMs, MAX_TIMER_MS));
    try {
      return await this.#inTurn(command, leave, (running) => {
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
    return this.#inTurn(command, signal, async ({ engine, site }) => {
      const [id, launchId] = [++this.#lastId, ++this.#lastId];
      const job = await engine.startJob({ id, launchId, command, cwd: this.#place.cwd, output });
      const own = (member: Member): boolean => member.commandId === id || job.inGroup(member);
      const leftovers = (members: Member[]): Member[] => members.filter((each) => [each, ...each.ancestors].some(own));
      const exitCode = job.exitCode.then(async (code) => {
        if (code > 128) await site.family.terminate(leftovers, "SIGTERM", JOB_GRACE_MS);
        return code;
      });
      return { pid: job.pid, exitCode };
    });
  }

  close(): Promise<void> {
    this.#abortCurrent();
    this.#closing ??= this.#turns.take(async () => {
      if (!this.#running) return;
      const { engine, site } = this.#running;
      await site.family.close();
      engine.close();
      site.files.removeAll();
    });
    return this.#closing;
  }

  #inTurn<Value>(
    command: string,
    signal: AbortSignal | undefined,
    task: (running: Running) => Promise<Value>,
  ): Promise<Value> {
    const check = (): void => {
      if (this.#closing) throw new Error("the shell has been closed; nothing was run.");
      if (command.includes("\0")) throw new Error("a command cannot hold a NUL byte; write it as printf '\\0'.");
      signal?.throwIfAborted();
    };
    return this.#turns.take(async () => {
      check();
      this.#running ??= await this.#start();
      check();
      this.#running.site.family.keepWatch();
      // Nothing else of an idle shell holds the event loop.
      const keepAlive = setInterval(() => {}, MAX_TIMER_MS);
      return task(this.#running).finally(() => clearInterval(keepAlive));
    }, signal);
  }

  async #start(): Promise<Running> {
    const { startEngine } = await import("./start-engine.ts");
    const env = shellEnvironment(this.#workspace.env);
    const lateOutput: Sink = (chunk) => this.#late.push(chunk);
    return startEngine({ workspace: this.#workspace, env, lateOutput }, this.#options.pty ?? true);
  }

  async #execute(
    { engine, site }: Running,
    command: string,
    options: CommandOptions,
    waitedMs: number,
  ): Promise<CommandResult> {
    const { timeoutMs, signal, maxOutputBytes, onOutput } = options;
    const captured = { stdout: new OutputCapture(maxOutputBytes), stderr: new OutputCapture(maxOutputBytes) };
    const live = onOutput && new LiveOutput(onOutput);
    const notes: string[] = [];
    const stopper = new AbortController();
    const abort = (): void => stopper.abort("abort");
    let timer: NodeJS.Timeout | undefined;
    let cwd = this.#place.cwd;
    const execution: Execution = {
      id: ++this.#lastId,
      command,
      cwd,
      stop: stopper.signal,
      began: (actual) => {
        if (relative(actual, cwd) !== "" && isInside(actual, cwd))
          notes.push(`${cwd} no longer exists, so the command ran in ${actual}.`);
        cwd = actual;
        if (timeoutMs === undefined) return;
        timer = setTimeout(() => stopper.abort("timeout"), Math.min(Math.max(1, timeoutMs - waitedMs), MAX_TIMER_MS));
      },
      output: (stream, chunk) => {
        captured[stream].push(chunk);
        live?.push(stream, chunk);
      },
      prompted: () => stopper.abort("prompt"),
      ended: () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        this.#abortCurrent = () => {};
      },
      note: (text) => notes.push(text),
    };

    this.#abortCurrent = abort;
    signal?.addEventListener("abort", abort);
    const work = (): Promise<number> =>
      engine.run(execution).finally(() => {
        execution.ended();
        live?.end();
      });
    const exitCode = await (this.#workspace.supervise?.(work, execution.note) ?? work());
    this.#place.cwd = normalize(engine.cwd && isAbsolute(engine.cwd) ? engine.cwd : cwd);
    const stopped = stopper.signal.reason as CommandResult["stopped"];
    if (stopped === "timeout" && waitedMs > 0) notes.push(`It spent ${waitedMs} ms waiting for an earlier command.`);
    return {
      stdout: captured.stdout.text(),
      stderr: site.files.unname(captured.stderr.text()),
      exitCode: stopped ? -1 : exitCode,
      ...(stopped && { stopped }),
      truncated: captured.stdout.truncated || captured.stderr.truncated,
      cwd: this.#place.cwd,
      backgroundOutput: this.#late.take(false),
      notes,
    };
  }
}
