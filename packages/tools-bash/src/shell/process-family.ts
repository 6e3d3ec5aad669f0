import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessInfo } from "@gaia/core";

/** The time that processes get to remove their lock files and the like. */
const GRACE_MS = 250;
const POLL_MS = 50;
/** A process that survives SIGKILL this long is stuck in the kernel, or is not ours to kill. */
const GIVE_UP_MS = 2000;

/** A process that a shell started. */
export interface ShellProcess extends ProcessInfo {
  /** The command or job named in its environment; 0 for a fork of the shell, or when the environment was cleared. */
  commandId: number;
  /** Its parent, grandparent and so on, as far as they belong to the shell too. */
  ancestors: ShellProcess[];
}

type Choice = (members: ShellProcess[]) => ShellProcess[];

/**
 * Returns the pids that were in use at an earlier moment. Call it for the first time before the system's pids wrap
 * around.
 */
export type OlderProcesses = () => Promise<ReadonlySet<number>>;

/** All the processes of one shell, found by session, by a marker in their environment, and by descent. */
export abstract class ProcessFamily {
  /** The name of the marker variable. It is unique, so that an agent run by an agent carries both. */
  readonly marker: string = `GAIA_SHELL_${randomBytes(6).toString("hex")}`;
  /** Values of `ProcessInfo.session` that only members have. */
  protected readonly sessions: Set<number> = new Set();
  /** When the shell's first process started. No older process can have inherited the marker. */
  protected firstStartTime: number | undefined;

  /** The machine's processes as of some moment after the call. */
  protected abstract table(): Promise<readonly ProcessInfo[]>;
  /** Whether we started the process ourselves. */
  protected abstract isLauncher(member: ShellProcess): boolean;
  abstract signal(members: readonly ShellProcess[], signal: NodeJS.Signals): void;
  /** Takes a snapshot of the pids in use, so that the processes of the next command can be told from them. */
  abstract snapshotPids(): OlderProcesses;
  /** Notes that a shell or a job leads the process group of this number, as commands see it. */
  abstract addGroup(group: number): void;

  /** The live members, parents before their children. */
  async members(): Promise<ShellProcess[]> {
    const processes = await this.table();
    const pattern = new RegExp(`${this.marker}=(\\d+)`);
    const table = new Map(processes.map((info) => [info.pid, info]));
    const found = new Map<number, ShellProcess | undefined>();
    const visit = (pid: number): ShellProcess | undefined => {
      const info = table.get(pid);
      if (!info || found.has(pid)) return found.get(pid);
      found.set(pid, undefined);
      const parent = visit(info.parent);
      const id = info.started < (this.firstStartTime ?? 0) ? undefined : pattern.exec(info.environment())?.[1];
      if (!parent && id === undefined && !this.sessions.has(info.session)) return undefined;
      const member = { ...info, commandId: Number(id ?? 0), ancestors: parent ? [parent, ...parent.ancestors] : [] };
      found.set(pid, member);
      return member;
    };
    return [...table.keys()].flatMap((pid) => visit(pid) ?? []).sort((a, b) => a.ancestors.length - b.ancestors.length);
  }

  /** Asks the chosen members to end, then kills them and whatever they start meanwhile. */
  async terminate(choose: Choice, signal: NodeJS.Signals, graceMs = GRACE_MS): Promise<void> {
    await this.#terminate(await this.members(), choose, signal, graceMs);
  }

  /** Gives the processes of commands their chance to clean up, then kills the rest. */
  async close(): Promise<void> {
    const ofCommand = (member: ShellProcess): boolean =>
      [member, ...member.ancestors].some((each) => each.commandId !== 0);
    let members = await this.members();
    // Forks of the shell are stopped first, so that they start no further command. The launcher is spared for now,
    // since killing it would end a sandbox.
    this.signal(
      members.filter((member) => !ofCommand(member) && !this.isLauncher(member)),
      "SIGTERM",
    );
    if (members.some(ofCommand)) {
      await this.terminate((all) => all.filter(ofCommand), "SIGTERM");
      members = await this.members();
    }
    await this.#terminate(members, (all) => all, "SIGKILL");
    this.sessions.clear();
  }

  /** As `terminate`, starting from members that have only just been read. */
  async #terminate(first: ShellProcess[], choose: Choice, signal: NodeJS.Signals, graceMs = GRACE_MS): Promise<void> {
    const start = Date.now();
    // A process stays chosen once it is, because it may lose the ancestor by which it was recognised.
    const chosen = new Set<number>();
    // Counted from the first SIGKILL, so that it is sent however slow the link is.
    let deadline = Infinity;
    for (let round = 0; Date.now() < deadline; round++) {
      const members = round === 0 ? first : await this.members();
      for (const { pid } of choose(members)) chosen.add(pid);
      const alive = members.filter(({ pid }) => chosen.has(pid));
      if (alive.length === 0) return;
      const overdue = Date.now() - start >= graceMs;
      if (round === 0) this.signal(alive, signal);
      else if (overdue) {
        this.signal(alive, "SIGKILL");
        deadline = Math.min(deadline, Date.now() + GIVE_UP_MS);
      }
      await sleep(Math.min(2 ** (round + 1), POLL_MS));
    }
  }
}
