import type { AgentEvent, TurnEnd } from "@gaia/core";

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
