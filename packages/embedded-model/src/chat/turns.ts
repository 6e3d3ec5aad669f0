import type { Message } from "@gaia/core";

/** A message in the shape that chat templates expect. */
export interface Turn {
  role: Message["role"];
  content: string;
  reasoning_content?: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: unknown } }[];
  tool_call_id?: string;
  name?: string;
}

export function toTurn(message: Message): Turn {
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
    ...(calls?.length && { tool_calls: calls }),
  };
}
