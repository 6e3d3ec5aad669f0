import { plainText } from "@gaia/core";
import { KILLED, runCommand, SAVE_ON_EXIT, setupScript } from "./bash-protocol.ts";
import { CommandWatch } from "./command-watch.ts";
import type { Engine, Execution, JobRequest, Site, StartedJob } from "./engine.ts";
import type { Fifo } from "./fifo.ts";
import { forkJob } from "./fork-job.ts";
import { drainAll } from "./outlets.ts";
import { quote, toText } from "./quoting.ts";
import { STATE_NOT_SAVED, STATE_TOO_LARGE } from "./reports.ts";
import type { Script } from "./script-files.ts";
import { BashSnapshot } from "./snapshot.ts";
import { Supervisor } from "./supervisor.ts";
import type { PtyBinding } from "./terminal.ts";

/** The last attempt goes without the saved state, in case that is what keeps a shell from working. */
const ATTEMPTS = 3;

/** Runs commands in one interactive bash, and brings up a new one in the same state whenever that ends. */
export class PersistentEngine implements Engine {
  snapshot: BashSnapshot | undefined;
  cwd: string | undefined;
  readonly #site: Site;
  readonly #bash: string;
  readonly #pty: PtyBinding | undefined;
  #supervisor: Supervisor | undefined;
  #outlets: [stdout: Fifo, stderr: Fifo] | undefined;
  /** Holds the text of the current command. */
  #script: Script | undefined;
  #exitCode = 0;
  /** Whether the running shell holds more than the snapshot does. */
  #tooLarge = false;

  constructor(site: Site, bash: string, pty: PtyBinding | undefined) {
    this.#site = site;
    this.#bash = bash;
    this.#pty = pty;
  }

  async run(execution: Execution): Promise<number> {
    for (let attempt = 1; ; attempt++) {
      const watch = await this.#attempt(execution);
      if (watch.began || execution.stop.aborted) return this.#exitCode;
      // A shell that was on its way out when the command came is no reason to give up its background processes.
      if (attempt > 1) await this.#dismiss();
      if (attempt === ATTEMPTS) throw new Error(`bash did not start. ${plainText(watch.terminalText)}`.trim());
      if (attempt < ATTEMPTS - 1 || !this.snapshot) continue;
      this.snapshot = undefined;
      execution.note("The shell could not be restored, so its variables and functions were reset.");
    }
  }

  /** The job is a fork of the shell, so it has all of its state and shares its sandbox, pids and loopback included. */
  async startJob(request: JobRequest): Promise<StartedJob> {
    const cwd = BashSnapshot.quoteDirectory(this.snapshot, request.cwd);
    const exitCode = this.#exitCode;
    const job = await forkJob(request, cwd, this.#site, (execution) => this.run(execution));
    this.#exitCode = exitCode;
    return job;
  }

  close(): void {
    this.#supervisor?.close();
    this.#supervisor = undefined;
    this.#dropScript();
    for (const outlet of this.#outlets ?? []) outlet.close();
    this.#outlets = undefined;
  }

  async #attempt(execution: Execution): Promise<CommandWatch> {
    const { files, family, env } = this.#site;
    const supervisor = await this.#readySupervisor(execution);
    const [stdout, stderr] = await this.#readyOutlets();
    const cwd = BashSnapshot.quoteDirectory(this.snapshot, execution.cwd);
    const watch = new CommandWatch(supervisor, family, execution);
    if (execution.stop.aborted) return watch;

    const { marker } = family;
    const { path } = await this.#store(`${execution.command}\n`);
    const state = { marker, statusPath: supervisor.statusPath, env, snapshot: this.snapshot, cwd };
    const setup = supervisor.shellRunning ? undefined : await files.script(setupScript(state));
    if (setup) supervisor.startShell(setup.path);
    if (setup && this.#tooLarge) execution.note(STATE_TOO_LARGE);
    this.#tooLarge &&= !setup;
    let parserUpset = false;
    stdout.sink = (chunk) => execution.output("stdout", chunk);
    stderr.sink = (chunk) => {
      parserUpset ||= /[$<>]\(/.test(execution.command) && mentionsSyntax(chunk, path);
      execution.output("stderr", chunk);
    };
    const redirections = `</dev/null >|${quote(stdout.path)} 2>|${quote(stderr.path)}`;
    const lines = [
      // This clears what an unclosed `[[` left in the parser.
      "[[ 1 ]]",
      ...(this.snapshot?.replacedExitTrap ? [SAVE_ON_EXIT] : []),
      runCommand({ id: execution.id, marker, cwd, path, lastExitCode: this.#exitCode, redirections }),
    ];
    supervisor.send(lines.join("\n"));

    const ending = await watch.outcome();
    if (watch.began) execution.ended();
    // Without an answer, the command might yet begin behind our back.
    if (!ending) await this.#dismiss();
    setup?.discard();
    if (!(await drainAll([stdout, stderr]))) this.#retireOutlets();
    // Bash 5.2 may crash some commands after an unclosed substitution, and a suspended shell is reported as ended.
    if (ending && (parserUpset || ending.kind !== "done" || !watch.began)) await watch.killShell();
    if (!watch.began) return watch;
    this.#exitCode = ending?.exitCode ?? KILLED;
    this.cwd = watch.state && toText(watch.state.cwd);
    this.snapshot = watch.state?.snapshot ?? this.snapshot;
    if (watch.state) this.#tooLarge = !watch.state.snapshot;
    else execution.note(STATE_NOT_SAVED);
    return watch;
  }

  async #store(command: string): Promise<Script> {
    if (!this.#script?.rewrite(command)) this.#dropScript();
    this.#script ??= await this.#site.files.script(command);
    return this.#script;
  }

  #dropScript(): void {
    this.#script?.discard();
    this.#script = undefined;
  }

  async #readySupervisor(execution: Execution): Promise<Supervisor> {
    if (this.#supervisor?.usable) return this.#supervisor;
    if (this.#supervisor) {
      await this.#dismiss();
      execution.note("The shell had to be restarted, which ended any background processes.");
    }
    this.#supervisor = await Supervisor.start(this.#site, this.#bash, this.#pty);
    return this.#supervisor;
  }

  async #readyOutlets(): Promise<[Fifo, Fifo]> {
    if (!this.#outlets?.every((outlet) => outlet.usable)) this.#retireOutlets();
    this.#outlets ??= [await this.#site.files.fifo(), await this.#site.files.fifo()];
    return this.#outlets;
  }

  #retireOutlets(): void {
    for (const outlet of this.#outlets ?? []) outlet.retire(this.#site.lateOutput);
    this.#outlets = undefined;
  }

  async #dismiss(): Promise<void> {
    await this.#site.family.terminate((members) => members, "SIGKILL");
    this.close();
  }
}

/** Syntax errors name the command's file in every language; those from `eval` can only be told by their words. */
function mentionsSyntax(chunk: Uint8Array, path: string): boolean {
  const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  return bytes.includes(path) || bytes.includes("unexpected EOF");
}
