import type { Command as AgentCommand, CommandContext as AgentContext } from "@gaia/bash-agent";
import type { Started } from "../start-agent.ts";
import type { Frontend } from "./frontend.ts";

export interface CommandContext extends Started, Pick<AgentContext, "steering"> {
  frontend: Frontend;
  /** Aborted when the user cancels. */
  signal: AbortSignal;
  /** Whether a person typed the input, rather than a pipe or a program giving it. */
  typed?: boolean;
}

/** A slash command that needs the terminal or the saved sessions. */
export type Command = AgentCommand<CommandContext>;
