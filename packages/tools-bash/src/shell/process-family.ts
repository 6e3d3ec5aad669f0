import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { windowsProgram } from "./environment.ts";
import { nextProcessTable, type ProcessInfo, processTable, startTime } from "./process-table.ts";
import { Watchdog } from "./watchdog.ts";

/** The time that processes get to remove their lock files and the like. */
const GRACE_MS = 250;
const POLL_MS = 50;
/** A process that survives SIGKILL this long is stuck in the kernel, or is not ours to kill. */
const GIVE_UP_MS = 2000;
const PRUNE_MS = 1000;

/** A process that a shell started. */
export interface Member extends ProcessInfo {
  /** The command or job named in its environment; 0 for a fork of the shell, or when the environment was cleared. */
  commandId: number;
  /** The nearest one first, as far as they are members too. */
  ancestors: Member[];
}

type Choice = (members: Member[]) => Member[];

export interface Spawned {
  child: ChildProcess;
  /** Rejects if the program could not be started. */
  exitCode: Promise<number>;
}

/** All the processes of one shell, found by session, by a marker in their environment, and by descent. */
export class ProcessFamily {
  /** The name of the marker variable. It is unique, so that an agent run by an agent carries both. */
  readonly marker: string = `GAIA_SHELL_${randomBytes(6).toString("hex")}`;
  readonly #watchdog: Watchdog;
  readonly #sessions = new Set<number>();
  readonly #children = new Set<ChildProcess>();
  /** When the first member started. Nothing older can have inherited the marker. */
  #founded: number | undefined;
  #pruning: NodeJS.Timeout | undefined;

  constructor(filePrefixes: readonly string[]) {
    this.#watchdog = new Watchdog(this.marker, filePrefixes);
    this.#watchdog.watch([]);
  }

  /** Starts a program in a session of its own. It does not keep Node alive. */
  spawn([program = "", ...args]: readonly string[], commandId: number, options: SpawnOptions): Spawned {
    const env = { ...options.env, [this.marker]: String(commandId) };
    const child = spawn(program, args, { ...options, env, detached: process.platform !== "win32", windowsHide: true });
    const exitCode = new Promise<number>((resolve, reject) => {
      child.on("error", reject).on("exit", (code, signal) => {
        this.#children.delete(child);
        this.#prune();
        resolve(code ?? 128 + (signal ? constants.signals[signal] : 0));
      });
    });
    child.unref();
    if (child.pid !== undefined) {
      this.#founded ??= startTime(child.pid);
      this.#children.add(child);
      this.#watchdog.watch(this.#sessions.add(child.pid));
    }
    return { child, exitCode };
  }

  /** The live members, parents before their children. */
  members(processes: readonly ProcessInfo[] = processTable()): Member[] {
    const pattern = new RegExp(`${this.marker}=(\\d+)`);
    const table = new Map(processes.map((info) => [info.pid, info]));
    const found = new Map<number, Member | undefined>();
    const visit = (pid: number): Member | undefined => {
      const info = table.get(pid);
      if (!info || found.has(pid)) return found.get(pid);
      found.set(pid, undefined);
      const parent = visit(info.parent);
      const id = info.started < (this.#founded ?? 0) ? undefined : pattern.exec(info.environment())?.[1];
      if (!parent && id === undefined && !this.#sessions.has(info.session)) return undefined;
      const member = { ...info, commandId: Number(id ?? 0), ancestors: parent ? [parent, ...parent.ancestors] : [] };
      found.set(pid, member);
      return member;
    };
    return [...table.keys()].flatMap((pid) => visit(pid) ?? []).sort((a, b) => a.ancestors.length - b.ancestors.length);
  }

  /** Replaces the watchdog if a command has killed it. */
  keepWatch(): void {
    if (!this.#watchdog.running) this.#watchdog.watch(this.#sessions);
  }

  /** Asks the chosen members to end, then kills them and whatever they start meanwhile. */
  async terminate(choose: Choice, signal: NodeJS.Signals, graceMs = GRACE_MS): Promise<void> {
    await this.#terminate(this.members(), choose, signal, graceMs);
  }

  /** Gives the processes of commands their chance to clean up, then kills the rest. */
  async close(): Promise<void> {
    const ofCommand = (member: Member): boolean => [member, ...member.ancestors].some((each) => each.commandId !== 0);
    let members = this.members(await nextProcessTable());
    // Forks of the shell must not go on to their next command. The launcher is spared, as a sandbox would go with it.
    for (const member of members) {
      if (!ofCommand(member) && !this.#sessions.has(member.pid)) send(member.pid, "SIGTERM");
    }
    if (members.some(ofCommand)) {
      await this.terminate((all) => all.filter(ofCommand), "SIGTERM");
      members = this.members(await nextProcessTable());
    }
    await this.#terminate(members, (all) => all, "SIGKILL");
    clearTimeout(this.#pruning);
    this.#sessions.clear();
    await this.#watchdog.dismiss();
  }

  /** As `terminate`, starting from members that have only just been read. */
  async #terminate(first: Member[], choose: Choice, signal: NodeJS.Signals, graceMs = GRACE_MS): Promise<void> {
    const start = Date.now();
    // Once chosen, always chosen: an orphan may lose the only ancestor that gave it away.
    const chosen = new Set<number>();
    for (let round = 0; Date.now() - start < graceMs + GIVE_UP_MS; round++) {
      const members = round === 0 ? first : this.members(await nextProcessTable());
      for (const { pid } of choose(members)) chosen.add(pid);
      const alive = members.filter(({ pid }) => chosen.has(pid));
      if (alive.length === 0) return;
      const overdue = Date.now() - start >= graceMs;
      if (round === 0 || overdue) for (const { pid } of alive) send(pid, round === 0 ? signal : "SIGKILL");
      await sleep(Math.min(2 ** (round + 1), POLL_MS));
    }
  }

  /** Forgets sessions that have ended, before their number can be given to a stranger. */
  #prune(): void {
    clearTimeout(this.#pruning);
    const led = new Set([...this.#children].map(({ pid }) => pid));
    const leaderless = [...this.#sessions].filter((session) => !led.has(session));
    if (leaderless.length === 0) return;
    for (const session of leaderless) if (!send(-session, 0)) this.#sessions.delete(session);
    this.#watchdog.watch(this.#sessions);
    this.#pruning = setTimeout(() => this.#prune(), PRUNE_MS).unref();
  }
}

/** Signals a host process, and says whether it was there. Windows has no signals, so there its tree is ended. */
export function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  if (process.platform === "win32") {
    const args = ["/pid", String(pid), "/t", "/f"];
    return pid > 0 && spawnSync(windowsProgram("taskkill"), args, { windowsHide: true }).status === 0;
  }
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
