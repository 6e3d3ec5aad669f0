import type { AssistantMessage, Message, ToolCall } from "@gaia/core";

/** A message in the shape that chat templates expect. */
export interface TemplateMessage {
  role: Message["role"];
  content: string;
  reasoning_content?: string;
  thinking?: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: unknown } }[];
  tool_call_id?: string;
  name?: string;
}

/** A template with `channels` has another name for thoughts, and refuses them beside the text of a call. */
export function toTemplateMessage(message: Message, channels: boolean): TemplateMessage {
  const { role, content } = message;
  if (role === "tool") return { role, content, tool_call_id: message.callId, name: message.name };
  if (role !== "assistant") return { role, content };
  const calls = message.toolCalls?.map(({ id, name, arguments: json }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.parse(json) },
  }));
  return {
    role,
    content,
    ...(message.reasoning && { reasoning_content: message.reasoning }),
    ...(channels && message.reasoning && content === "" && { thinking: message.reasoning }),
    ...(calls?.length && { tool_calls: calls }),
  };
}

/** For a template that takes one call in a reply: each call is followed by its own result. */
export function oneCallAtATime(messages: readonly Message[]): Message[] {
  let waiting: readonly ToolCall[] = [];
  let reply: AssistantMessage = { role: "assistant", content: "" };
  return messages.flatMap((message): Message[] => {
    if (message.role === "assistant" && message.toolCalls?.length) {
      waiting = message.toolCalls;
      reply = message;
      return [];
    }
    if (message.role !== "tool") return [message];
    const toolCalls = waiting.filter(({ id }) => id === message.callId);
    const asked: Message = { ...reply, toolCalls };
    reply = { role: "assistant", content: "" };
    return [asked, message];
  });
}

/** For a template that keeps results but not calls: the calls are also written into their reply's text. */
export function withCallsWritten(
  messages: readonly Message[],
  write: (calls: readonly ToolCall[]) => string,
): Message[] {
  return messages.map((message) =>
    message.role === "assistant" && message.toolCalls?.length
      ? { ...message, content: message.content + write(message.toolCalls) }
      : message,
  );
}
