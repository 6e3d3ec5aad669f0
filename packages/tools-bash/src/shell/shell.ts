import type { StreamName, Workspace } from "@gaia/core";
import { ShellSession } from "./session.ts";

export interface ShellOptions {
  /** Where the first command starts. Defaults to the workspace's root. */
  cwd?: string;
  /** `false` goes without node-pty even where it is installed. */
  pty?: boolean;
}

export interface CommandOptions {
  /** Includes the wait behind earlier commands, but not the start of the shell. Without it there is no limit. */
  timeoutMs?: number;
  /** Stops the command, which then resolves with its output so far. One that has not started yet rejects instead. */
  signal?: AbortSignal;
  /** How much of each stream is kept, shared between its start and its end. Defaults to 32 KiB. */
  maxOutputBytes?: number;
  /** Gets output as it comes, at most every 50 ms. Of a flood it gets only the latest. */
  onOutput?: (stream: StreamName, text: string) => void;
}

export interface CommandResult {
  stdout: string;
  stderr: string;
  /** -1 for a command that was stopped. */
  exitCode: number;
  /** Why the command was stopped, if it was. `prompt` means that it was waiting for someone at the terminal. */
  stopped?: "timeout" | "abort" | "prompt";
  /** Set if the time ran out while the command waited behind another, so that it never ran. */
  neverRan?: true;
  /** Whether either stream lost its middle to the cap. */
  truncated: boolean;
  /** The shell's directory after the command. */
  cwd: string;
  /** The end of what earlier commands' background processes have printed since the last result. */
  backgroundOutput: string;
  /** Sentences on what happened to the shell, such as the loss of its directory. */
  notes: string[];
}

/** A bash whose state carries over from one command to the next. It starts with its first command. */
export class Shell {
  readonly #session: ShellSession;

  constructor(workspace: Workspace, options: ShellOptions = {}) {
    this.#session = new ShellSession(workspace, { cwd: options.cwd ?? workspace.root }, options);
  }

  /** Runs a command after those that are waiting. Rejects only if it could not be run at all. */
  run(command: string, options: CommandOptions = {}): Promise<CommandResult> {
    return this.#session.run(command, options);
  }

  /** Ends the shell and every process that it started. */
  close(): Promise<void> {
    return this.#session.close();
  }
}
