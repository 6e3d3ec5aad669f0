import type { Files, RestorableFiles } from "./files.ts";
import type { Pipes } from "./pipes.ts";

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

/** The machine that a workspace is on, and who we are there. */
export interface SystemInfo {
  platform: NodeJS.Platform;
  /** The kernel's. */
  release: string;
  user: string;
  /** Undefined on Windows. */
  uid: number | undefined;
  /** How far its clock is ahead of ours, to within the time that connecting took. */
  clockOffsetMs: number;
}

/**
 * The machine that tools see: this one, a sandboxed part of it, or a remote one. Tools use it instead of `node:fs`,
 * `node:child_process` and `node:os`, so that each tool works unchanged on all three.
 */
export interface Workspace extends Files {
  /** Which machine this is: `local`, `ssh:prod`. Rules, sessions and checkpoints belong to one. */
  readonly id: string;
  /** Names another machine for people: `prod (ssh)`. Undefined on this one. */
  readonly target?: string;
  /** With a `target`: this machine, for the work that stays here, such as ShellCheck and the clipboard. */
  readonly host?: Workspace;
  readonly system: SystemInfo;
  /** The folder in which work starts, with links resolved. */
  readonly root: string;
  /** The environment that programs start with. */
  readonly env: Environment;
  /** Whether programs run in a sandbox, so that they need no approval. Never true of a remote machine. */
  readonly confined: boolean;
  /** The same machine's files from outside any sandbox. This is for undo; tools keep to the workspace itself. */
  readonly unconfined: RestorableFiles;
  /** Runs a program to its end, with no shell and no terminal. */
  run(argv: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** The argv that starts a program here when it is spawned on the host. Another machine has none. */
  launch?(argv: readonly string[], cwd: string): Promise<string[]>;
  /** Wraps the wait for a command in a launched shell, for a workspace that checks what commands leave behind. */
  supervise?<Value>(work: () => Promise<Value>, onNote: (note: string) => void): Promise<Value>;
  /** What another machine has in place of `launch`. It reconnects first, if the connection has dropped. */
  pipes?(): Promise<Pipes>;
  /** A private folder that lasts until `close`. Only on this machine can `node:fs` reach it too. */
  scratch(): Promise<string>;
  /** Ends what `run` started and removes the scratch folder. */
  close(): Promise<void>;
}
