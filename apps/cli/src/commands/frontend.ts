import type { Frontend as AgentFrontend } from "@gaia/bash-agent";
import type { MessageEntry } from "@gaia/core";

/** What the CLI's own slash commands need of the console or the TUI. */
export interface Frontend extends AgentFrontend {
  /** The last answer that it showed in this conversation. The history does not hold all of them, such as a review. */
  readonly lastAnswer?: string | undefined;
  /** Hands the terminal to another program for the time of `work`. */
  suspend<Value>(work: () => Promise<Value>): Promise<Value>;
  /** Starts over with another conversation, which may be empty. */
  showConversation(entries: readonly MessageEntry[]): void;
  exit(): void;
}
