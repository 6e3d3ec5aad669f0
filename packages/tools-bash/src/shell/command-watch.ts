import { setTimeout as sleep } from "node:timers/promises";
import { decodeText } from "@gaia/core";
import type { Execution } from "./engine.ts";
import { type Member, type ProcessFamily, send } from "./process-family.ts";
import { Census } from "./process-table.ts";
import { toText } from "./quoting.ts";
import type { Report } from "./reports.ts";
import type { Supervisor } from "./supervisor.ts";

/** A shell that has not begun a command by then is taken to be stuck. Generous, as the machine may be loaded. */
const BEGIN_MS = 15_000;
/** A shell that has not come back from an interrupt by then is killed. */
const INTERRUPT_MS = 1500;
/** How long a program may be silent after putting something on the terminal before it is checked for a prompt. */
const PROMPT_MS = 1000;
const CENSUS_MS = 500;
const POLL_MS = 20;

export type Ending = Extract<Report, { exitCode: number }>;

/** Follows one command through a persistent shell, and stops it in place when asked. */
export class CommandWatch {
  /** False if the command is known not to have run, so that it is safe to send again. */
  began = false;
  /** What the terminal showed, which is a launcher's complaint when no shell started. */
  terminalText = "";
  /** What the shell saved after the command. */
  state: Extract<Report, { kind: "state" }> | undefined;
  readonly #supervisor: Supervisor;
  readonly #family: ProcessFamily;
  readonly #execution: Execution;
  /** The processes from before the command. */
  readonly #older = new Census();
  #shellPid: number | undefined;
  #ending: Ending | undefined;
  #wake: () => void = () => {};
  #promptTimer: NodeJS.Timeout | undefined;

  constructor(supervisor: Supervisor, family: ProcessFamily, execution: Execution) {
    this.#supervisor = supervisor;
    this.#family = family;
    this.#execution = execution;
  }

  /** Resolves with the shell's last word on the command; undefined if it had none and must be replaced. */
  async outcome(): Promise<Ending | undefined> {
    const { terminal } = this.#supervisor;
    const { stop } = this.#execution;
    const wake = (): void => this.#wake();
    this.#supervisor.onReport = (report) => this.#receive(report);
    if (terminal) terminal.sink = (chunk) => this.#showed(chunk);
    stop.addEventListener("abort", wake);
    const census = setTimeout(() => this.#older.pids, CENSUS_MS);

    const answered = (): boolean => this.began || this.#ending !== undefined;
    await this.#until(() => answered() || stop.aborted, BEGIN_MS);
    await this.#until(answered, INTERRUPT_MS);
    if (this.began) await this.#until(() => stop.aborted || this.#ending !== undefined);
    if (this.began && this.#ending === undefined) await this.#interrupt();

    stop.removeEventListener("abort", wake);
    clearTimeout(census);
    terminal?.drain();
    clearTimeout(this.#promptTimer);
    if (terminal) terminal.sink = () => {};
    if (this.began && (stop.aborted || this.terminalText !== "" || this.#ending?.kind !== "done")) terminal?.reset();
    return this.#ending;
  }

  /** Kills the shell alone, if it is still there, and waits for the supervisor to notice. */
  async killShell(): Promise<void> {
    const shell = this.#shellAmong(this.#family.members());
    if (shell) send(shell.pid, "SIGKILL");
    await this.#until(() => !this.#supervisor.shellRunning, INTERRUPT_MS);
  }

  #receive(report: Report): void {
    if ("id" in report && report.id !== this.#execution.id) return;
    if ("pid" in report) this.#shellPid = report.pid;
    if (report.kind === "state") {
      if (this.began && this.#ending === undefined) this.state = report;
    } else if (report.kind === "began") {
      this.began = true;
      this.#execution.began(toText(report.cwd));
    } else {
      this.#ending ??= report;
    }
    this.#wake();
  }

  #showed(chunk: Uint8Array): void {
    this.terminalText = (this.terminalText + decodeText(chunk)).slice(-500);
    if (!this.began) return;
    this.#execution.output("stderr", chunk);
    clearTimeout(this.#promptTimer);
    this.#promptTimer = setTimeout(() => {
      if (this.#supervisor.terminal?.waitsForKeys) this.#execution.prompted();
    }, PROMPT_MS);
  }

  /**
   * The shell is signalled first, so that it abandons the rest of the command whatever its children do. USR2 makes it
   * interrupt itself even if the command ignores SIGINT. The rest get SIGTERM, since a subshell or script may carry on
   * after SIGINT.
   */
  async #interrupt(): Promise<void> {
    const shell = this.#shellAmong(this.#family.members());
    if (shell) for (const signal of ["SIGUSR2", "SIGINT", "SIGCONT"] as const) send(shell.pid, signal);
    const deadline = Date.now() + INTERRUPT_MS;
    await this.#sweep("SIGTERM");
    while (this.#ending === undefined && Date.now() < deadline) {
      await sleep(POLL_MS);
      await this.#sweep("SIGKILL");
    }
    if (this.#ending === undefined) await this.killShell();
    await this.#sweep("SIGKILL");
  }

  #sweep(signal: NodeJS.Signals): Promise<void> {
    return this.#family.terminate((members) => {
      const shell = this.#shellAmong(members) ?? this.#supervisorAmong(members);
      const machinery = shell ? [shell, ...shell.ancestors] : [];
      return members.filter((member) => !machinery.includes(member) && this.#owns(member, machinery));
    }, signal);
  }

  /** A fork of the shell carries no command's marker, so it goes by the age of its line instead. */
  #owns(member: Member, machinery: Member[]): boolean {
    const line = [member, ...member.ancestors.filter((ancestor) => !machinery.includes(ancestor))];
    const marked = line.find(({ commandId }) => commandId !== 0);
    return marked ? marked.commandId === this.#execution.id : !line.some(({ pid }) => this.#older.pids.has(pid));
  }

  /** The pid that the shell reported is only ever compared with those of the supervisor's children. */
  #shellAmong(members: Member[]): Member | undefined {
    const supervisor = this.#supervisorAmong(members);
    return members.find(({ innerPid, parent }) => innerPid === this.#shellPid && parent === supervisor?.pid);
  }

  /** A launcher such as bubblewrap may stand between the process that we spawned and the supervisor itself. */
  #supervisorAmong(members: Member[]): Member | undefined {
    const { pid, statusPath } = this.#supervisor;
    const launched = members.filter((member) => [member, ...member.ancestors].some((each) => each.pid === pid));
    return launched.findLast((member) => member.argv().join(" ").includes(statusPath));
  }

  async #until(condition: () => boolean, limitMs?: number): Promise<void> {
    if (condition()) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = () => condition() && resolve();
      if (limitMs !== undefined) timer = setTimeout(resolve, limitMs);
    });
    clearTimeout(timer);
  }
}
