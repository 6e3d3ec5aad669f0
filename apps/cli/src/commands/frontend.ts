import type { Frontend as AgentFrontend } from "@gaia/bash-agent";
import type { MessageEntry } from "@gaia/core";

/** What the CLI's own slash commands need of the console or the TUI. */
export interface Frontend extends AgentFrontend {
  /** The last answer that was shown. Some answers, such as a review, are not in the conversation's entries. */
  readonly lastAnswer?: string | undefined;
  /** Hands the terminal to another program while `work` runs. */
  suspend<Value>(work: () => Promise<Value>): Promise<Value>;
  /** Clears what is shown and shows another conversation, which may be empty. */
  showConversation(entries: readonly MessageEntry[]): void;
  exit(): void;
}
