import type { StreamName } from "@gaia/core";
import type { TerminalUse } from "./attended/terminal-use.ts";
import type { Sink } from "./link.ts";
import type { ShellProcess } from "./process-family.ts";
import type { Snapshot } from "./protocol/snapshot.ts";

/** What an engine is given by its session. */
export interface EngineOptions {
  /** The environment of a new shell. */
  env: Record<string, string>;
  /** Takes what a finished command's background processes still print. */
  lateOutput: Sink;
  /** Whether a user is there to answer commands. */
  attended: boolean;
}

/** One command, on its way through an engine. */
export interface Execution {
  /** Unique in the session, and carried in the environment of the command's processes. */
  id: number;
  command: string;
  cwd: string;
  /** Aborts when the command has to be stopped. */
  stop: AbortSignal;
  /** Reports the directory in which the command really starts. */
  began(cwd: string): void;
  output(stream: StreamName, chunk: Uint8Array): void;
  /** Set if a user is there, who then has the use of the terminal. */
  terminalUse?: TerminalUse;
  /** Reports that the command is waiting at a terminal prompt, with nobody there. */
  prompted(): void;
  /** Reports that it is too late to stop the command, though output may still come. */
  ended(): void;
  /** Reports something that happened to the shell and that the caller could not guess. */
  note(text: string): void;
}

/** A command that runs apart from the shell. */
export interface JobRequest {
  id: number;
  /** A second id, for a command that launches the job. */
  launchId: number;
  command: string;
  cwd: string;
  /** Aborts when the job is no longer wanted, should it still be waiting for a connection. */
  stop: AbortSignal;
  output: Sink;
}

export interface StartedJob {
  /** As commands see it, which in a sandbox is not as the host does. */
  pid: number;
  exitCode: Promise<number>;
  /** Whether a process is in the job's process group. */
  inGroup(member: ShellProcess): boolean;
}

/** One way to run commands so that each finds the state that the last one left. Takes one call at a time. */
export interface Engine {
  /** The state after the last command. */
  readonly snapshot: Snapshot | undefined;
  /** The directory in which the last command ended. Undefined if the shell exited without reporting it. */
  readonly cwd: string | undefined;
  /** Resolves to the exit code. After a stop, the command's processes are gone by then. A lost link rejects. */
  run(execution: Execution): Promise<number>;
  startJob(request: JobRequest): Promise<StartedJob>;
  /** Closes the engine's descriptors. Ending the processes is the session's job. */
  close(): void;
}
