/**
 * What a persistent shell needs of another machine: FIFOs, a long-lived program, and the process table. It belongs to
 * one connection. When that ends, so do its processes and files, and every call rejects with the reason of `lost`.
 */
export interface Pipes {
  readonly lost: AbortSignal;
  /** The path of the machine's bash. */
  readonly bash: string;
  /**
   * Keeps Node running and the connection monitored until the returned function is called. An idle connection does
   * neither.
   */
  hold(): () => void;

  /** Makes FIFOs in a private folder that has room, and gives their paths. */
  makeFifos(names: readonly string[]): Promise<string[]>;
  /** Gives the path of a new private file. On a full disk it is a FIFO, from which the content can be read once. */
  makeFile(name: string, content: Uint8Array): Promise<string>;
  /** Removes the FIFOs and files whose names start with the prefix. */
  remove(prefix: string): Promise<void>;
  /** Starts to pass on what is written to a FIFO. A new writer may open it only after `drained`. */
  read(path: string, listener: PipeListener, options?: PipeReadOptions): Promise<PipeReader>;

  /** Starts a program in a process group of its own, with exactly this environment and no terminal or streams. */
  spawn(argv: readonly string[], options: SpawnOptions): Promise<SpawnedProgram>;
  /** The live processes that started after the connection did, each with its value of one variable. */
  processes(variable: string, ownSession?: number): Promise<ProcessEntry[]>;
  /**
   * Takes a snapshot of the pids that exist, before any later call and without waiting. The returned function lists
   * those that are still alive. Call it before the next snapshot, and before the machine's pids wrap around.
   */
  notePids(): () => Promise<number[]>;
  /** Takes effect before any later call does. */
  signal(pids: readonly number[], signal: NodeJS.Signals): void;

  /** Writes to a FIFO or a terminal without waiting for an answer. The bytes are put in no file and no command line. */
  send(path: string, bytes: Uint8Array): void;
  /** Applies settings of stty to a terminal, before any later call takes effect. It can also drop unread input. */
  setTerminal(path: string, settings: readonly string[], dropInput: boolean): void;
  /** A terminal's `stty -a`, and whether a process of the user's own is seen to be blocked in a read of it. */
  inspectTerminal(path: string): Promise<{ settings: string; reading: boolean }>;
}

export interface PipeListener {
  data(chunk: Uint8Array): void;
  /** Every writer has gone, and all that they wrote has come. The FIFO can be used again. */
  drained(): void;
  /** Nothing more will come. */
  closed(): void;
}

export interface PipeReadOptions {
  /**
   * For a stream of NUL-terminated records, which can be read at less cost. Data is then held back until `flush`, or
   * until a record that matches this glob.
   */
  batchUntil?: string;
}

/** Neither call rejects: a lost connection closes the reader. */
export interface PipeReader {
  /** Resolves once all that was written before the call has come. */
  flush(): Promise<void>;
  /**
   * Removes the FIFO. It is then read at a throttled rate, and closes when its writers have gone. `flushed` is called
   * once all that was written before this call has been delivered.
   */
  release(flushed: () => void): void;
}

export interface SpawnOptions {
  env: Readonly<Record<string, string>>;
  /** The FIFOs that `write` may be given. They keep what is unread, and give no end of file while the program lives. */
  inputs: readonly string[];
  /** The FIFOs that the program writes to. If one of them has been removed, `write` sends it nothing. */
  outputs: readonly string[];
}

export interface SpawnedProgram {
  readonly pid: number;
  /** Also resolves when the connection is lost. */
  readonly exitCode: Promise<number>;
  /**
   * Writes a few lines to one of its inputs, without waiting for an answer. If one of its FIFOs has been removed or the
   * file cannot be replaced, nothing is written and the program is killed.
   */
  write(input: string, lines: string, options?: InputOptions): void;
}

export interface InputOptions {
  /** Drops the lines that are still unread first. */
  clear?: boolean;
  /** A file from `makeFile` that must hold this content before the lines are written. */
  file?: { path: string; content: Uint8Array };
}

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its process group, or 0 if it is outside the connection's session and the caller's own. */
  group: number;
  /** In clock ticks since boot. */
  started: number;
  /** The value of the requested variable when the process started. Empty if it was not set. */
  value: string;
}
