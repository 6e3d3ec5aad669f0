import type { Message, ToolSpec } from "@gaia/core";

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

/** For a template whose way with tools is unknown or absent: the tools, calls and results become ordinary text. */
export function withToolsAsText(turns: Turn[], tools: readonly ToolSpec[]): Turn[] {
  const plain = turns.map(({ role, content, tool_calls = [] }): Turn => {
    if (role === "tool") return { role: "user", content: `<tool_response>\n${content}\n</tool_response>` };
    const calls = tool_calls.map(({ function: call }) => callText(call.name, JSON.stringify(call.arguments)));
    return { role, content: [content, ...calls].filter(Boolean).join("\n") };
  });
  if (tools.length > 0) {
    const list = tools.map((tool) => JSON.stringify(tool)).join("\n");
    const content = `You have these tools:\n${list}\nTo use one, write:\n${callText("its name", "{...}")}`;
    plain.splice(plain[0]?.role === "system" ? 1 : 0, 0, { role: "system", content });
  }
  return joinNeighbours(plain);
}

/** For a template that has no system role, or insists that the roles alternate. */
export function withoutSystemRole(turns: Turn[]): Turn[] {
  return joinNeighbours(turns.map((turn) => (turn.role === "system" ? { ...turn, role: "user" } : turn)));
}

function callText(name: string, json: string): string {
  return `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": ${json}}\n</tool_call>`;
}

function joinNeighbours(turns: Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    const joins = last?.role === turn.role && turn.role !== "tool" && !last.tool_calls && !turn.tool_calls;
    if (last && joins) last.content += `\n\n${turn.content}`;
    else joined.push({ ...turn });
  }
  return joined;
}
