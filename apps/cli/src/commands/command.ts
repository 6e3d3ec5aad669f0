import type { Command as AgentCommand } from "@gaia/bash-agent";
import type { Started } from "../start-agent.ts";
import type { Frontend } from "./frontend.ts";

export interface CommandContext extends Started {
  frontend: Frontend;
  /** Aborted when the user cancels. */
  signal: AbortSignal;
}

/** A slash command that needs the terminal or the saved sessions. */
export type Command = AgentCommand<CommandContext>;
