/** A live process. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its session id, or its process group where the system does not report sessions. */
  session: number;
  /** Orders processes by age, in clock ticks since boot. It is 0 for all where the system does not tell. */
  started: number;
  /** Its pid and process group as it sees them itself, which differ from the host's inside a sandbox. */
  innerPid: number;
  innerGroup: number;
  /** The program and its arguments. Where only `ps` tells them, they are split at every space. None on another machine. */
  argv(): string[];
  /** Its environment at its start, as `NAME=value` entries with some separator. */
  environment(): string;
}

/** A live process of this machine. */
export interface HostProcess extends ProcessInfo {
  uid: number;
}

/** What differs between Linux, macOS and Windows. Each has one adapter, and `hostSystem` is this machine's. */
export interface HostSystem {
  /** Whether it has sessions, signals, FIFOs, pseudo-terminals and `/bin/sh`. */
  readonly posix: boolean;
  /** Where temporary files can go when `TMPDIR` is full or missing, best first. */
  readonly spareTemporaryFolders: readonly string[];
  /** How long a program's arguments may safely be, in all. */
  readonly maxArgumentCharacters: number;
  /** Whether `processes` tells each one's session. Otherwise it tells the process group in its place. */
  readonly reportsSessions: boolean;
  /** Whether the event loop is told when the last writer of a FIFO closes it. */
  readonly reportsFifoEnd: boolean;
  /** How `cp` copies a file's ACL and extended attributes, which Node cannot see, to a file that we have open. */
  copyAttributesArguments?(from: string, to: { path: string; fd: number }): string[];
  /** A socket address that one process at a time can listen on, and that is freed when that process ends. */
  lockAddress?(name: string): string;
  /** Whether a process is blocked in a read of the terminal, which we have open as `fd` in non-blocking mode. */
  terminalHasReader?(fd: number): boolean;

  /** The live processes, without zombies. */
  processes(): HostProcess[];
  /** A live process's `started`, which tells it from a later one with the same pid. Undefined if it has ended. */
  startTime?(pid: number): number | undefined;
  /** Notes the present moment cheaply. The result lists the pids that were in use then and still are. */
  snapshotPids(): () => ReadonlySet<number>;
  /** Signals a process, or the group of a negative pid, and says whether it was there. */
  signal(pid: number, signal: NodeJS.Signals | 0): boolean;
  /** Kills a child that was spawned `detached` where the system is `posix`, and all that it started. */
  killTree(pid: number): void;

  /** The command that installs a program, where the system has one usual package manager. */
  installCommand?(program: string): string;
}
