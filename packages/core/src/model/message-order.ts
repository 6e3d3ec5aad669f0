import type { Message, ToolCall } from "./chat-model.ts";

const INTERRUPTED =
  "Error: the agent was interrupted during this call. It may have run in part or not at all; check before repeating it.";
/** What stands in for a message that a template demands and nobody wrote. */
const FILLERS = {
  beforeGreeting: { role: "user", content: "Hello." },
  afterResults: { role: "assistant", content: "I have read the result." },
  afterAnswer: { role: "user", content: "Continue." },
} as const satisfies Record<string, Message>;

/** Gives every call a result, drops results that answer no call, and merges consecutive user messages. */
export function mendHistory(messages: readonly Message[]): Message[] {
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
    if (message.role === "user" && last?.role === "user") result[result.length - 1] = joined(last, message);
    else result.push(message);
    if (message.role === "assistant") open = [...(message.toolCalls ?? [])];
  }
  closeOpenCalls();
  return result;
}

/**
 * The messages in an order that the strictest chat templates take: one system message at most, at the start; then the
 * user and the assistant in turn, calls and results aside; no empty reply; and no reply last, which would be continued.
 */
export function inTemplateOrder(messages: readonly Message[]): Message[] {
  const ordered: Message[] = [];
  for (const given of mendHistory(messages)) {
    if (given.role === "assistant" && given.content.trim() === "" && !given.toolCalls?.length) continue;
    const last = ordered.at(-1);
    const atStart = last === undefined || last.role === "system";
    const message: Message = given.role === "system" && !atStart ? { role: "user", content: given.content } : given;
    if (last?.role === message.role && message.role !== "tool") {
      ordered[ordered.length - 1] = joined(last, message);
      continue;
    }
    if (message.role === "assistant" && atStart) ordered.push(FILLERS.beforeGreeting);
    if (message.role === "user" && last?.role === "tool") ordered.push(FILLERS.afterResults);
    ordered.push(message);
  }
  return ordered.at(-1)?.role === "assistant" ? [...ordered, FILLERS.afterAnswer] : ordered;
}

/** Two messages of one role as one. Only the second can have calls, since results would stand between them. */
function joined(first: Message, second: Message): Message {
  const images = [first, second].flatMap((message) => (message.role === "user" && message.images) || []);
  const content = [first.content, second.content].filter(Boolean).join("\n\n");
  return { ...first, ...second, content, ...(images.length > 0 && { images }) };
}
