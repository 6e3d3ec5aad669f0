import type { Message, ToolCall } from "../model/chat-model.ts";
import type { CompactionEntry } from "../sessions/entries.ts";
import { clipMiddle } from "../text/plain-text.ts";

/** What is kept of an old tool result: enough to tell how it began and ended. */
const TRIMMED_RESULT_LENGTH = 240;
const INTERRUPTED =
  "Error: the agent was interrupted during this call. It may have run in part or not at all; check before repeating it.";

export type Cut = Omit<CompactionEntry, "type">;

/** The messages that the model sees: the past after the latest cut, in a form that every chat template accepts. */
export function viewOf(messages: readonly Message[], { trimBefore, summary }: Cut): Message[] {
  const start = summary?.keepFrom ?? 0;
  const kept = messages.slice(start).map((message, index) => (start + index < trimBefore ? trim(message) : message));
  return wellFormed(summary ? [{ role: "user", content: summary.text }, ...kept] : kept);
}

function trim(message: Message): Message {
  if (message.role === "tool") {
    return { ...message, content: clipMiddle(message.content, TRIMMED_RESULT_LENGTH, "old output") };
  }
  if (message.role !== "assistant") return message;
  const { reasoning: _, ...rest } = message;
  return rest;
}

/** Gives every call a result, drops results that answer no call, and joins neighbours from the user. */
function wellFormed(messages: readonly Message[]): Message[] {
  const result: Message[] = [];
  let open: ToolCall[] = [];
  const closeOpenCalls = (): void => {
    for (const { id, name } of open) result.push({ role: "tool", callId: id, name, content: INTERRUPTED });
    open = [];
  };
  for (const message of messages) {
    if (message.role === "tool") {
      const answered = open.findIndex((call) => call.id === message.callId);
      if (answered < 0) continue;
      open.splice(answered, 1);
      result.push(message);
      continue;
    }
    closeOpenCalls();
    const last = result.at(-1);
    if (message.role === "user" && last?.role === "user") {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      const content = `${last.content}\n\n${message.content}`;
      result[result.length - 1] = { role: "user", content, ...(images.length > 0 && { images }) };
    } else result.push(message);
    if (message.role === "assistant") open = [...(message.toolCalls ?? [])];
  }
  closeOpenCalls();
  return result;
}
