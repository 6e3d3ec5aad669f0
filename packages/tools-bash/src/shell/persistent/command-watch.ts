import { setTimeout as sleep } from "node:timers/promises";
import { decodeText, fromByteString } from "@gaia/core";
import type { Execution } from "../engine.ts";
import type { ShellLink } from "../link.ts";
import type { OlderProcesses, ProcessFamily, ShellProcess } from "../process-family.ts";
import type { Report } from "../protocol/reports.ts";
import type { Supervisor } from "./supervisor.ts";

/** A shell that has not begun a command in this time counts as stuck. It is generous, as the machine may be loaded. */
const BEGIN_MS = 15_000;
/** A shell that has not come back from an interrupt by then is killed. */
const INTERRUPT_MS = 1500;
/** How long a program may be silent after putting something on the terminal before it is checked for a prompt. */
const PROMPT_MS = 1000;
const CHECK_MS = 500;
const POLL_MS = 20;

export type Ending = Extract<Report, { exitCode: number }>;

/** Follows one command through a persistent shell, and stops it in place when asked. */
export class CommandWatch {
  /** False if the command is known not to have run, so that it is safe to send again. */
  began = false;
  /** The last text on the terminal. If no shell started, this holds the launcher's error message. */
  terminalText = "";
  /** What the shell saved after the command. */
  state: Extract<Report, { kind: "state" }> | undefined;
  readonly #supervisor: Supervisor;
  readonly #family: ProcessFamily;
  readonly #lost: AbortSignal;
  readonly #execution: Execution;
  /** The processes from before the command. */
  readonly #older: OlderProcesses;
  #shellPid: number | undefined;
  #ending: Ending | undefined;
  #wake: () => void = () => {};
  #promptTimer: NodeJS.Timeout | undefined;

  constructor(supervisor: Supervisor, { family, lost }: ShellLink, execution: Execution) {
    this.#supervisor = supervisor;
    this.#family = family;
    this.#lost = lost;
    this.#execution = execution;
    this.#older = family.snapshotPids();
  }

  /** Resolves with the shell's final report on the command. Undefined if none came, and the shell must be replaced. */
  async outcome(): Promise<Ending | undefined> {
    const { process } = this.#supervisor;
    const { terminal } = process;
    const { stop, terminalUse } = this.#execution;
    this.#supervisor.onReport = (report) => this.#receive(report);
    if (terminal) terminal.sink = (chunk) => this.#onTerminalOutput(chunk);
    const check = setInterval(() => {
      // Lists the earlier processes now, before pids can wrap around. A failure is reported when the list is used.
      this.#older().catch(() => {});
      // A remote link batches reports, and may hold back an unusual one such as `stuck` until it is flushed.
      void process.flush();
    }, CHECK_MS);
    try {
      const answered = (): boolean => this.began || this.#ending !== undefined;
      await this.#until(() => answered() || stop.aborted, BEGIN_MS);
      await this.#until(answered, INTERRUPT_MS);
      if (this.began) await this.#until(() => stop.aborted || this.#ending !== undefined);
      if (this.began && this.#ending === undefined) await this.#interrupt();
    } finally {
      clearInterval(check);
    }
    if (this.began) this.#execution.ended();
    terminal?.drain();
    clearTimeout(this.#promptTimer);
    if (this.began) await terminalUse?.ended();
    if (terminal) terminal.sink = () => {};
    const disturbed = this.began && (stop.aborted || this.terminalText !== "" || this.#ending?.kind !== "done");
    if (terminalUse || disturbed) terminal?.reset();
    return this.#ending;
  }

  /** Kills the shell alone, if it is still there, and waits for the supervisor to notice. */
  async killShell(): Promise<void> {
    const shell = this.#shellAmong(await this.#family.members());
    if (shell) this.#family.signal([shell], "SIGKILL");
    await this.#until(() => !this.#supervisor.shellRunning, INTERRUPT_MS);
  }

  #receive(report: Report): void {
    if ("id" in report && report.id !== this.#execution.id) return;
    if ("pid" in report) this.#shellPid = report.pid;
    if (report.kind === "state") {
      if (this.began && this.#ending === undefined) this.state = report;
    } else if (report.kind === "began") {
      this.began = true;
      this.#execution.began(fromByteString(report.cwd));
      this.#execution.terminalUse?.began();
    } else {
      this.#ending ??= report;
    }
    this.#wake();
  }

  #onTerminalOutput(chunk: Uint8Array): void {
    const { terminalUse } = this.#execution;
    // The `began` report travels on another channel, so terminal output can arrive before it.
    terminalUse?.shown(chunk);
    if (!terminalUse || !this.began) this.terminalText = (this.terminalText + decodeText(chunk)).slice(-500);
    if (terminalUse || !this.began) return;
    this.#execution.output("stderr", chunk);
    clearTimeout(this.#promptTimer);
    this.#promptTimer = setTimeout(async () => {
      const state = await this.#supervisor.process.terminal?.state();
      if (state?.modes.waits && this.#ending === undefined) this.#execution.prompted();
    }, PROMPT_MS);
  }

  /**
   * The shell is signalled first, so that it abandons the rest of the command whatever its children do. USR2 makes it
   * interrupt itself even if the command ignores SIGINT. The rest get SIGTERM, since a subshell or script may carry on
   * after SIGINT.
   */
  async #interrupt(): Promise<void> {
    const shell = this.#shellAmong(await this.#family.members());
    if (shell && this.#ending === undefined) {
      for (const signal of ["SIGUSR2", "SIGINT", "SIGCONT"] as const) this.#family.signal([shell], signal);
    }
    await this.#signalCommand("SIGTERM");
    const deadline = Date.now() + INTERRUPT_MS;
    while (this.#ending === undefined && Date.now() < deadline) {
      await sleep(POLL_MS);
      await this.#signalCommand("SIGKILL");
    }
    if (this.#ending === undefined) await this.#supervisor.process.flush();
    if (this.#ending === undefined) await this.killShell();
    await this.#signalCommand("SIGKILL");
  }

  async #signalCommand(signal: NodeJS.Signals): Promise<void> {
    const older = await this.#older();
    await this.#family.terminate((members) => {
      const shell = this.#shellAmong(members) ?? this.#supervisor.process.find(members);
      const machinery = shell ? [shell, ...shell.ancestors] : [];
      return members.filter((member) => !machinery.includes(member) && this.#owns(member, machinery, older));
    }, signal);
  }

  /**
   * Whether a process belongs to this command. A fork of the shell carries no command id, so it counts if neither it
   * nor any ancestor existed before the command.
   */
  #owns(member: ShellProcess, machinery: ShellProcess[], older: ReadonlySet<number>): boolean {
    const line = [member, ...member.ancestors.filter((ancestor) => !machinery.includes(ancestor))];
    const marked = line.find(({ commandId }) => commandId !== 0);
    return marked ? marked.commandId === this.#execution.id : !line.some(({ pid }) => older.has(pid));
  }

  /** The pid that the shell reported is not trusted: it is only matched against the supervisor's children. */
  #shellAmong(members: ShellProcess[]): ShellProcess | undefined {
    const supervisor = this.#supervisor.process.find(members);
    return members.find(({ innerPid, parent }) => innerPid === this.#shellPid && parent === supervisor?.pid);
  }

  /**
   * Waits for a condition, and rejects if the link is lost. At the time limit it first collects reports that are still
   * in transit.
   */
  async #until(condition: () => boolean, limitMs?: number): Promise<void> {
    const done = (): boolean => this.#lost.aborted || condition();
    if (!done()) {
      const signals = [this.#execution.stop, this.#lost];
      const wake = (): void => this.#wake();
      let timer: NodeJS.Timeout | undefined;
      for (const signal of signals) signal.addEventListener("abort", wake);
      await new Promise<void>((resolve) => {
        this.#wake = () => done() && resolve();
        if (limitMs !== undefined) timer = setTimeout(() => this.#supervisor.process.flush().then(resolve), limitMs);
      });
      clearTimeout(timer);
      for (const signal of signals) signal.removeEventListener("abort", wake);
    }
    this.#lost.throwIfAborted();
  }
}
