import type { Frontend as AgentFrontend } from "@gaia/bash-agent";
import type { MessageEntry } from "@gaia/core";

/** What the CLI's own slash commands need of the console or the TUI. */
export interface Frontend extends AgentFrontend {
  /** Hands the terminal to another program for the time of `work`. */
  suspend<Value>(work: () => Promise<Value>): Promise<Value>;
  /** Starts over with another conversation, which may be empty. */
  showConversation(entries: readonly MessageEntry[]): void;
  exit(): void;
}
