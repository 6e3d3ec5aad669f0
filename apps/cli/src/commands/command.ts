import type { Started } from "../start-agent.ts";
import type { Frontend } from "./frontend.ts";

export interface CommandContext extends Started {
  frontend: Frontend;
  /** Aborted when the user cancels. */
  signal: AbortSignal;
}

/** A slash command, the same in the console and the TUI. */
export interface Command {
  name: string;
  /** `<needed>` or `[optional]`. A command without it takes no argument. */
  argument?: string;
  help: string;
  /** Gives false if it did not work and has said why, or the exit code of its turn. What it throws is shown as an error. */
  run(argument: string, context: CommandContext): Promise<boolean | number>;
}
