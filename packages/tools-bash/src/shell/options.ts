import type { StreamName, TerminalUser } from "@gaia/core";

export interface ShellOptions {
  /** Where the first command starts. Defaults to the workspace's root. */
  cwd?: string;
  /** `false` goes without node-pty even where it is installed. */
  pty?: boolean;
}

export interface ShellToolOptions extends Pick<ShellOptions, "pty"> {
  /** Answers commands that wait at their terminal. Without one, they read end of file. */
  user?: TerminalUser;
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
  /**
   * Why the command was stopped, if it was. `prompt` means that it waited at the terminal with nobody there, `refused`
   * that the user would not answer it, and `dropped` that the link to another machine was lost, so that nobody knows
   * how far it came.
   */
  stopped?: "timeout" | "abort" | "prompt" | "refused" | "dropped";
  /** How often the user answered it. Absent if it could not have asked them. */
  answers?: number;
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
