import type { Message, ToolCall } from "./chat-model.ts";

const INTERRUPTED =
  "Error: the agent was interrupted during this call. It may have run in part or not at all; check before repeating it.";

/** Gives every call a result, drops results that answer no call, and joins neighbours from the user. */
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
