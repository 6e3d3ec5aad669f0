import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { constants } from "node:os";
import { hostSystem, type ProcessInfo } from "@gaia/core";
import { type OlderProcesses, ProcessFamily, type ShellProcess } from "../process-family.ts";
import { nextProcessTable } from "./process-table.ts";
import { Watchdog } from "./watchdog.ts";

const PRUNE_MS = 1000;

export interface Spawned {
  child: ChildProcess;
  /** Rejects if the program could not be started. */
  exitCode: Promise<number>;
}

/** A shell's processes on this machine, where each program that we start leads a session. */
export class LocalFamily extends ProcessFamily {
  readonly #watchdog: Watchdog;
  readonly #children = new Set<ChildProcess>();
  #pruning: NodeJS.Timeout | undefined;

  constructor(filePrefixes: readonly string[]) {
    super();
    this.#watchdog = new Watchdog(this.marker, filePrefixes);
    this.#watchdog.watch([]);
  }

  /** Starts a program in a session of its own. It does not keep Node alive. */
  spawn([program = "", ...args]: readonly string[], commandId: number, options: SpawnOptions): Spawned {
    const env = { ...options.env, [this.marker]: String(commandId) };
    const child = spawn(program, args, { ...options, env, detached: hostSystem.posix, windowsHide: true });
    const exitCode = new Promise<number>((resolve, reject) => {
      child.on("error", reject).on("exit", (code, signal) => {
        this.#children.delete(child);
        this.#prune();
        resolve(code ?? 128 + (signal ? constants.signals[signal] : 0));
      });
    });
    child.unref();
    if (child.pid !== undefined) {
      this.firstStartTime ??= hostSystem.startTime?.(child.pid) ?? 0;
      this.#children.add(child);
      this.#watchdog.watch(this.sessions.add(child.pid));
    }
    return { child, exitCode };
  }

  /** Replaces the watchdog if a command has killed it. */
  keepWatch(): void {
    if (!this.#watchdog.running) this.#watchdog.watch(this.sessions);
  }

  signal(members: readonly ShellProcess[], signal: NodeJS.Signals): void {
    for (const { pid } of members) hostSystem.signal(pid, signal);
  }

  snapshotPids(): OlderProcesses {
    const older = hostSystem.snapshotPids();
    return async () => older();
  }

  /** Where the system reports sessions, the shell's already covers every group in it. */
  addGroup(group: number): void {
    if (hostSystem.reportsSessions || !(group > 1) || this.sessions.has(group)) return;
    this.sessions.add(group);
    this.#prune();
  }

  override async close(): Promise<void> {
    await super.close();
    clearTimeout(this.#pruning);
    await this.#watchdog.dismiss();
  }

  protected table(): Promise<readonly ProcessInfo[]> {
    return nextProcessTable();
  }

  protected isLauncher({ pid }: ShellProcess): boolean {
    return [...this.#children].some((child) => child.pid === pid);
  }

  /** Forgets sessions that have ended, before an unrelated process can be given the same id. */
  #prune(): void {
    clearTimeout(this.#pruning);
    const led = new Set([...this.#children].map(({ pid }) => pid));
    const leaderless = [...this.sessions].filter((session) => !led.has(session));
    if (leaderless.length === 0) return;
    for (const session of leaderless) if (!hostSystem.signal(-session, 0)) this.sessions.delete(session);
    this.#watchdog.watch(this.sessions);
    this.#pruning = setTimeout(() => this.#prune(), PRUNE_MS).unref();
  }
}
