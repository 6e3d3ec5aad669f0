import { fromByteString, plainText } from "@gaia/core";
import { drainAll } from "../drain.ts";
import type { Engine, EngineOptions, Execution, JobRequest, StartedJob } from "../engine.ts";
import type { OutputPipe, ShellLink } from "../link.ts";
import { KILLED, runCommand, SAVE_ON_EXIT, setupScript } from "../protocol/bash-protocol.ts";
import { STATE_NOT_SAVED, STATE_TOO_LARGE } from "../protocol/reports.ts";
import { BashSnapshot } from "../protocol/snapshot.ts";
import { quote } from "../quoting.ts";
import { CommandWatch } from "./command-watch.ts";
import { forkJob } from "./fork-job.ts";
import { Supervisor } from "./supervisor.ts";

/** The last attempt goes without the saved state, in case that is what keeps a shell from working. */
const ATTEMPTS = 3;
const RECONNECTED =
  "The link had dropped, which ended all background jobs and processes. This is a new shell, with the state that the last finished command left.";

/** Runs commands in one interactive bash, and brings up a new one in the same state whenever that ends. */
export class PersistentEngine implements Engine {
  snapshot: BashSnapshot | undefined;
  cwd: string | undefined;
  readonly #link: ShellLink;
  readonly #options: EngineOptions;
  #supervisor: Supervisor | undefined;
  #outputs: [stdout: OutputPipe, stderr: OutputPipe] | undefined;
  #exitCode = 0;
  /** Whether the running shell holds more than the snapshot does. */
  #tooLarge = false;
  /** Whether the link has been replaced, and no result has said so yet. */
  #reconnected = false;

  constructor(link: ShellLink, options: EngineOptions) {
    this.#link = link;
    this.#options = options;
  }

  async run(execution: Execution): Promise<number> {
    try {
      await this.#connect(execution.stop);
    } catch (error) {
      if (execution.stop.aborted) return this.#exitCode;
      throw error;
    }
    if (this.#reconnected) execution.note(RECONNECTED);
    this.#reconnected = false;
    return this.#run(execution);
  }

  /** The job is a fork of the shell, so it has all of its state and shares its sandbox, pids and loopback included. */
  async startJob(request: JobRequest): Promise<StartedJob> {
    await this.#connect(request.stop);
    const cwd = BashSnapshot.quoteDirectory(this.snapshot, request.cwd);
    const exitCode = this.#exitCode;
    const job = await forkJob(request, cwd, this.#link, (execution) => this.#run(execution));
    this.#exitCode = exitCode;
    return job;
  }

  close(): void {
    this.#supervisor?.close();
    this.#supervisor = undefined;
    for (const pipe of this.#outputs ?? []) pipe.close();
    this.#outputs = undefined;
  }

  async #connect(stop: AbortSignal): Promise<void> {
    if (!this.#link.lost.aborted) return;
    this.close();
    await this.#link.reconnect(stop);
    this.#reconnected = true;
  }

  async #run(execution: Execution): Promise<number> {
    for (let attempt = 1; ; attempt++) {
      const watch = await this.#attempt(execution);
      this.#link.lost.throwIfAborted();
      if (watch.began || execution.stop.aborted) return this.#exitCode;
      // The first retry keeps the supervisor and its background processes, since the shell may just have been exiting
      // when the command arrived.
      if (attempt > 1) await this.#killSupervisor();
      if (attempt === ATTEMPTS) throw new Error(`bash did not start. ${plainText(watch.terminalText)}`.trim());
      if (attempt < ATTEMPTS - 1 || !this.snapshot) continue;
      this.snapshot = undefined;
      execution.note("The shell could not be restored, so its variables and functions were reset.");
    }
  }

  async #attempt(execution: Execution): Promise<CommandWatch> {
    const link = this.#link;
    const supervisor = await this.#readySupervisor(execution);
    const [stdout, stderr] = await this.#readyOutputs();
    const cwd = BashSnapshot.quoteDirectory(this.snapshot, execution.cwd);
    const watch = new CommandWatch(supervisor, link, execution);
    if (execution.stop.aborted) return watch;

    const { marker } = link.family;
    const { terminal } = supervisor.process;
    const command = execution.terminalUse?.prepare(terminal, execution.command) ?? execution.command;
    const path = await supervisor.process.store(`${command}\n`);
    const state = {
      marker,
      statusPath: supervisor.process.statusPath,
      env: this.#options.env,
      snapshot: this.snapshot,
      cwd,
    };
    const setup = supervisor.shellRunning ? undefined : await link.script(setupScript(state));
    if (setup) supervisor.startShell(setup.path);
    if (setup && this.#tooLarge) execution.note(STATE_TOO_LARGE);
    this.#tooLarge &&= !setup;
    let sawSyntaxError = false;
    stdout.attach((chunk) => execution.output("stdout", chunk));
    stderr.attach((chunk) => {
      sawSyntaxError ||= /[$<>]\(/.test(execution.command) && mentionsSyntax(chunk, path);
      execution.output("stderr", chunk);
    });
    // After a plain `<`, bash would hand the terminal to `&` commands too, which could then take a later password.
    const stdin = terminal && execution.terminalUse ? `1<>${quote(terminal.device)} 0>&1` : "</dev/null";
    const redirections = `${stdin} >|${quote(stdout.path)} 2>|${quote(stderr.path)}`;
    const lines = [
      // This clears what an unclosed `[[` left in the parser.
      "[[ 1 ]]",
      ...(this.snapshot?.replacedExitTrap ? [SAVE_ON_EXIT] : []),
      runCommand({ id: execution.id, marker, cwd, path, lastExitCode: this.#exitCode, redirections }),
    ];
    supervisor.process.send(lines.join("\n"));

    const ending = await watch.outcome();
    // A shell that never answered might still start the command later, so it is killed.
    if (!ending) await this.#killSupervisor();
    setup?.discard();
    if (!(await drainAll([stdout, stderr]))) await this.#retireOutputs();
    // Bash 5.2 may crash some commands after an unclosed substitution, and a suspended shell is reported as ended.
    if (ending && (sawSyntaxError || ending.kind !== "done" || !watch.began)) await watch.killShell();
    if (!watch.began) return watch;
    this.#exitCode = ending?.exitCode ?? KILLED;
    this.cwd = watch.state && fromByteString(watch.state.cwd);
    this.snapshot = watch.state?.snapshot ?? this.snapshot;
    if (watch.state) this.#tooLarge = !watch.state.snapshot;
    else execution.note(STATE_NOT_SAVED);
    return watch;
  }

  async #readySupervisor(execution: Execution): Promise<Supervisor> {
    if (this.#supervisor?.usable) return this.#supervisor;
    if (this.#supervisor) {
      await this.#killSupervisor();
      execution.note("The shell had to be restarted, which ended any background processes.");
    }
    this.#supervisor = await Supervisor.start(this.#link, this.#options);
    return this.#supervisor;
  }

  async #readyOutputs(): Promise<[OutputPipe, OutputPipe]> {
    if (this.#outputs?.every((pipe) => pipe.usable)) return this.#outputs;
    await this.#retireOutputs();
    this.#outputs = [await this.#link.output(), await this.#link.output()];
    return this.#outputs;
  }

  async #retireOutputs(): Promise<void> {
    const pipes = this.#outputs ?? [];
    this.#outputs = undefined;
    await Promise.all(pipes.map((pipe) => pipe.retire(this.#options.lateOutput)));
  }

  async #killSupervisor(): Promise<void> {
    await this.#link.family.terminate((members) => members, "SIGKILL");
    // Reads the last reports, so that a command that began at the last moment is not sent a second time.
    await this.#supervisor?.process.flush();
    this.close();
  }
}

/**
 * Whether stderr has a syntax error. Those name the command's file in every locale; one from `eval` can only be
 * recognised by its English text.
 */
function mentionsSyntax(chunk: Uint8Array, path: string): boolean {
  const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  return bytes.includes(path) || bytes.includes("unexpected EOF");
}
