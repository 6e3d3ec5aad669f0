import type { Message } from "../model/chat-model.ts";
import type { MessageEntry } from "../sessions/entries.ts";

const OPENING = "<context>\n";

/**
 * Wraps facts about the environment in tags, so that the model can tell them from the user's own words in the same
 * message.
 */
export function asContext(text: string): string {
  return `${OPENING}${text}\n</context>`;
}

/** Whether an entry holds only such facts, and so is no part of what was said. */
export function isContext({ aside, message }: MessageEntry): boolean {
  return aside === true && message.content.startsWith(OPENING);
}

/** A dialogue with facts before its first message. */
export function withContext(context: string | undefined, dialogue: readonly Message[]): readonly Message[] {
  if (!context) return dialogue;
  const [first, ...rest] = dialogue;
  if (first?.role !== "user") return [{ role: "user", content: asContext(context) }, ...dialogue];
  return [{ ...first, content: `${asContext(context)}\n\n${first.content}` }, ...rest];
}
