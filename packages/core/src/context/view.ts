import type { Message } from "../model/chat-model.ts";
import { mendHistory } from "../model/message-order.ts";
import type { CompactionEntry } from "../sessions/entries.ts";
import { clipMiddle } from "../text/plain-text.ts";

/** What is kept of an old tool result: enough to tell how it began and ended. */
const TRIMMED_RESULT_LENGTH = 240;

export type Cut = Omit<CompactionEntry, "type">;

/** The messages that the model sees: the past after the latest cut, with a result for every call. */
export function viewOf(messages: readonly Message[], { trimBefore, summary }: Cut): Message[] {
  const start = summary?.keepFrom ?? 0;
  const kept = messages.slice(start).map((message, index) => (start + index < trimBefore ? trim(message) : message));
  return mendHistory(summary ? [{ role: "user", content: summary.text }, ...kept] : kept);
}

function trim(message: Message): Message {
  if (message.role === "tool") {
    return { ...message, content: clipMiddle(message.content, TRIMMED_RESULT_LENGTH, "old output") };
  }
  if (message.role !== "assistant") return message;
  const { reasoning: _, ...rest } = message;
  return rest;
}
