import type { Pipes, ProcessInfo } from "@gaia/core";
import { type OlderProcesses, ProcessFamily, type ShellProcess } from "../process-family.ts";

/**
 * A shell's processes on another machine. Without setsid they share a session with unrelated ones, so they are tracked
 * by process group.
 */
export class RemoteFamily extends ProcessFamily {
  readonly #pipes: () => Pipes;
  /** The supervisor, and on a terminal the program that relays it. */
  #launchers: number[] = [];

  constructor(pipes: () => Pipes) {
    super();
    this.#pipes = pipes;
  }

  /** Replaces the supervisor. A new one starts only after the processes of the last have gone. */
  setSupervisor(pid: number, launcher: number): void {
    this.#launchers = [pid, launcher];
    this.sessions.clear();
    this.sessions.add(pid);
  }

  signal(members: readonly ShellProcess[], signal: NodeJS.Signals): void {
    this.#pipes().signal(
      members.map(({ pid }) => pid),
      signal,
    );
  }

  snapshotPids(): OlderProcesses {
    const list = this.#pipes().notePids();
    let pids: Promise<Set<number>> | undefined;
    return () => (pids ??= list().then((found) => new Set(found)));
  }

  addGroup(group: number): void {
    if (group > 0) this.sessions.add(group);
  }

  protected async table(): Promise<ProcessInfo[]> {
    const known = [...this.sessions];
    const entries = await this.#pipes().processes(this.marker, this.#launchers[0]);
    // The number of a group that has ended may be given to another shell's.
    for (const ended of known.filter((each) => !entries.some(({ group }) => group === each)))
      this.sessions.delete(ended);
    return entries.map(({ pid, parent, group, started, value }) => ({
      ...{ pid, parent, session: group, started, innerPid: pid, innerGroup: group },
      argv: () => [],
      environment: () => `${this.marker}=${value}`,
    }));
  }

  protected isLauncher({ pid }: ShellProcess): boolean {
    return this.#launchers.includes(pid);
  }
}
