import type { Workspace } from "@gaia/core";
import type { CommandOptions, CommandResult, ShellOptions } from "./options.ts";
import { ShellSession } from "./session.ts";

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
