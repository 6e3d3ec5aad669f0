import type { Steering, TurnEnd } from "@gaia/core";
import type { BashAgent } from "../agent.ts";
import type { Frontend } from "./frontend.ts";

/** How a message or a command ended. `denied` means that a call needed approval, and nobody could be asked. */
export type Outcome = "ok" | "failed" | "denied" | "interrupted";

export interface CommandContext {
  agent: BashAgent;
  frontend: Frontend;
  /** Aborted when the user cancels. */
  signal: AbortSignal;
  /** What the user enters while the model is at work. */
  steering?: Steering | undefined;
}

/** How a command is listed and completed. */
export interface CommandInfo {
  name: string;
  /** `<needed>` or `[optional]`. A command without it takes no argument. */
  argument?: string;
  help: string;
}

/** A slash command. A front end's own ones may need more of it than the agent's do. */
export interface Command<Context extends CommandContext = CommandContext> extends CommandInfo {
  /** Gives false if it did not work and has said why, or the outcome of its turn. What it throws is shown as an error. */
  run(argument: string, context: Context): Promise<boolean | Outcome>;
}

/** An answer that was cut short counts as a failure: a script must not go on with half a file. */
export function outcomeOf({ outcome, truncated, denied }: TurnEnd): Outcome {
  if (outcome === "cancelled") return "interrupted";
  if (denied) return "denied";
  return outcome === "answered" && !truncated ? "ok" : "failed";
}
