import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { type MessageEntry, statusOf } from "@gaia/core";
import { outputContent, type ToolCalls } from "./tool-calls.ts";

/** The updates that show a saved conversation. The agent's own notes to the model are left out. */
export function* replayUpdates(entries: readonly MessageEntry[], calls: ToolCalls): Generator<SessionUpdate> {
  for (const [index, { message, aside }] of entries.entries()) {
    if (aside) continue;
    const chunk = (text: string, id = `saved-${index}`) =>
      ({ messageId: id, content: { type: "text", text } }) as const;
    if (message.role === "user") yield { sessionUpdate: "user_message_chunk", ...chunk(message.content) };
    if (message.role !== "assistant") continue;
    const { reasoning, content, toolCalls = [] } = message;
    if (reasoning) yield { sessionUpdate: "agent_thought_chunk", ...chunk(reasoning, `saved-${index}-thought`) };
    // A reply that was sent back to the model is a draft, and must not pass for the answer.
    const isDraft =
      toolCalls.length === 0 && entries[index + 1]?.aside && entries[index + 2]?.message.role === "assistant";
    if (content) yield { sessionUpdate: isDraft ? "agent_thought_chunk" : "agent_message_chunk", ...chunk(content) };
    const results = entries.slice(index + 1, index + 1 + toolCalls.length);
    for (const [position, { id, name, arguments: args }] of toolCalls.entries()) {
      const result = results.find(({ message }) => message.role === "tool" && message.callId === id);
      const succeeded = result && statusOf(result.outcome ?? { ok: true }) === "succeeded";
      yield {
        sessionUpdate: "tool_call",
        // Other programs' sessions may use an id more than once.
        ...calls.describe(`saved-${index}-${position}`, name, parseArguments(args)),
        status: succeeded ? "completed" : "failed",
        content: outputContent(result?.message.content ?? ""),
      };
    }
  }
}

function parseArguments(args: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(args) };
  } catch {
    return {};
  }
}
