import { plainText } from "@gaia/core";
import { KILLED, runCommand, setupScript } from "./bash-protocol.ts";
import { CommandWatch } from "./command-watch.ts";
import type { Engine, Execution, JobRequest, Site, StartedJob } from "./engine.ts";
import type { Fifo } from "./fifo.ts";
import { forkJob } from "./fork-job.ts";
import { drainAll } from "./outlets.ts";
import { discard } from "./private-files.ts";
import { quote, toText } from "./quoting.ts";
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
  #exitCode = 0;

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
  startJob(request: JobRequest): Promise<StartedJob> {
    const cwd = BashSnapshot.quoteDirectory(this.snapshot, request.cwd);
    return forkJob(request, cwd, this.#site.files, (execution) => this.run(execution));
  }

  close(): void {
    this.#supervisor?.close();
    this.#supervisor = undefined;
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

    const path = supervisor.store(execution.command);
    const { statusPath } = supervisor;
    const state = { marker: family.marker, statusPath, env, snapshot: this.snapshot, cwd, exitCode: this.#exitCode };
    const setup = supervisor.shellRunning ? undefined : files.create(setupScript(state));
    if (setup) supervisor.startShell(setup.path);
    let parserUpset = false;
    stdout.sink = (chunk) => execution.output("stdout", chunk);
    stderr.sink = (chunk) => {
      parserUpset ||= /[$<>]\(/.test(execution.command) && mentionsSyntax(chunk, path);
      execution.output("stderr", chunk);
    };
    supervisor.send(controlLines(runCommand(execution.id, cwd, path), stdout.path, stderr.path));

    const ending = await watch.outcome();
    if (watch.began) execution.ended();
    if (setup) discard(setup);
    // Without an answer, the command might yet begin behind our back.
    if (!ending) await this.#dismiss();
    if (!(await drainAll([stdout, stderr]))) this.#retireOutlets();
    if (!watch.began) return watch;
    const done = ending?.kind === "done" ? ending : undefined;
    this.#exitCode = ending?.exitCode ?? KILLED;
    this.cwd = done && toText(done.cwd);
    this.snapshot = done?.snapshot ?? this.snapshot;
    // Bash 5.2 may crash some commands after an unclosed substitution, and a suspended shell is reported as ended.
    if (parserUpset || ending?.kind === "exit") await watch.killShell();
    return watch;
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

/**
 * The first line clears what an unclosed `[[` left in the parser. An interrupt or an expansion error drops the rest of
 * the command's line, so the end is called again on the next. A shell that still cannot report makes way for a new one.
 */
function controlLines(run: string, stdout: string, stderr: string): string {
  const intact = "[[ -p /dev/fd/1 && -p /dev/fd/2 ]] || \\builtin exit";
  return `[[ 1 ]]
{ ${intact}; ${run}; } </dev/null >|${quote(stdout)} 2>|${quote(stderr)}; \\__gaia_end $?
\\__gaia_end $?
[[ -z \${__gaia_id-} ]] || { \\builtin exit $__gaia_code; \\exit $__gaia_code; }`;
}

/** Syntax errors name the command's file in every language; those from `eval` can only be told by their words. */
function mentionsSyntax(chunk: Uint8Array, path: string): boolean {
  const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  return bytes.includes(path) || bytes.includes("unexpected EOF");
}
