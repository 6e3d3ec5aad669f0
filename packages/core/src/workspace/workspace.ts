export type EntryKind = "file" | "directory" | "symlink" | "other";

/** What is known about a path. */
export interface FileStat {
  kind: EntryKind;
  size: number;
  /** Permission bits only. */
  mode: number;
  mtimeMs: number;
}

/** One name in a folder. Links are reported as links. */
export interface DirEntry {
  name: string;
  kind: EntryKind;
}

export type Environment = Readonly<Record<string, string | undefined>>;
export type StreamName = "stdout" | "stderr";

export interface RunOptions {
  /** Defaults to the workspace's root. */
  cwd?: string;
  /** The program's whole environment. Defaults to the workspace's. */
  env?: Environment;
  /** Without it, the program reads end of file. */
  stdin?: string | Uint8Array;
  timeoutMs?: number;
  /** Kills the program's process group; `run` then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** How much of each stream is kept, shared between its start and its end. Defaults to 32 KiB. */
  maxOutputBytes?: number;
  /** Sees every byte as it arrives, whatever the cap. Must not throw. */
  onOutput?: (stream: StreamName, chunk: Uint8Array) => void;
}

export interface RunResult {
  /** 127 for a program that is not installed, 128 + n after signal n, and -1 after a timeout. */
  exitCode: number;
  stdout: string;
  stderr: string;
  /** Whether either stream lost its middle to the cap. */
  truncated: boolean;
  timedOut: boolean;
}

/**
 * The machine that tools see. They use it instead of `node:fs` and `node:child_process`, so that one confined
 * implementation binds them all. Paths are absolute; failures are errors with Node's `code` (`ENOENT`, `EACCES`).
 */
export interface Workspace {
  /** The folder in which work starts, with links resolved. */
  readonly root: string;
  /** The environment that programs start with. */
  readonly env: Environment;
  /** Whether programs are fenced in, so that they may run unasked. */
  readonly confined: boolean;
  /** Describes a path, following links unless told otherwise. Undefined when nothing is there. */
  stat(path: string, options?: { followLinks?: boolean }): Promise<FileStat | undefined>;
  /** The path that a write would land on: every link resolved, whether or not its end exists yet. */
  realPath(path: string): Promise<string>;
  list(path: string): Promise<DirEntry[]>;
  /** Streams a regular file. Anything else is refused at once, with the code `EISDIR` or `ENOTFILE`. */
  read(path: string): AsyncIterable<Uint8Array>;
  /** Creates or replaces a regular file, making its parents. Mode and links stay; a failure leaves the old bytes. */
  write(path: string, content: Uint8Array): Promise<void>;
  /** Runs a program to its end, with no shell and no terminal. */
  run(argv: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** The argv that starts a program here when it is spawned on the host, for callers that manage it themselves. */
  launch(argv: readonly string[], cwd: string): Promise<string[]>;
  /** Wraps the wait for a command in a launched shell, for a workspace that checks what commands leave behind. */
  supervise?<Value>(work: () => Promise<Value>, onNote: (note: string) => void): Promise<Value>;
  /** A private folder that has the same path on the host and in here, and lasts until `close`. */
  scratch(): Promise<string>;
  /** Ends what `run` started and removes the scratch folder. */
  close(): Promise<void>;
}
