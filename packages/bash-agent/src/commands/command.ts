import type { AgentEvent, Steering, TurnEnd } from "@gaia/core";
import type { BashAgent } from "../agent.ts";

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
  /** The argument as /help shows it: `<required>` or `[optional]`. Without this, the command takes no argument. */
  argument?: string;
  help: string;
}

/** A slash command. A front end can add commands of its own that need a larger context. */
export interface Command<Context extends CommandContext = CommandContext> extends CommandInfo {
  /**
   * Returns its turn's outcome, or whether it worked. It must explain a `false` itself, while what it throws is shown.
   */
  run(argument: string, context: Context): Promise<boolean | Outcome>;
}

/** An answer that was cut short counts as a failure, because a calling script must not go on with half a file. */
export function outcomeOf({ outcome, truncated, denied }: TurnEnd): Outcome {
  if (outcome === "cancelled") return "interrupted";
  if (denied) return "denied";
  return outcome === "answered" && !truncated ? "ok" : "failed";
}

export type TextKind = "plain" | "diff" | "info" | "warning" | "error";

/** What the slash commands need from a front end. All text passed in is untrusted, and must be made safe to display. */
export interface Frontend {
  show(text: string, kind?: TextKind): void;
  /** Renders a turn as it happens, its failure included. */
  follow(events: AsyncIterable<AgentEvent>): Promise<TurnEnd>;
  /** The index of the user's pick, or undefined for none. */
  choose(title: string, choices: readonly string[]): Promise<number | undefined>;
  confirm(question: string): Promise<boolean>;
}
