import type { ChatModel, Message } from "../model/chat-model.ts";
import { collectReply } from "../model/collect.ts";
import { ModelError } from "../model/model-error.ts";
import { clipMiddle } from "../text/plain-text.ts";

const INSTRUCTION =
  "Above is the log of a coding session. Write notes for carrying on without it: what the user wants, " +
  "the files made or changed, what was found out, and what is left to do. Keep exact names and values. Be brief.";

/** Has the model condense messages. If it cannot, a clipped log of them serves, so that compaction never fails. */
export async function summarise(
  model: ChatModel,
  messages: readonly Message[],
  window: number,
  signal: AbortSignal,
): Promise<string> {
  const log = messages.map(logLines).join("\n");
  const maxTokens = Math.min(600, Math.floor(window / 10));
  // A character is at most about a token, so this fits whatever the text is.
  const content = `${clipMiddle(log, Math.floor(window * 0.75))}\n\n${INSTRUCTION}`;
  let notes = "";
  try {
    const request = { messages: [{ role: "user" as const, content }], maxTokens, thinking: false };
    notes = (await collectReply(model.stream(request, signal))).text.trim();
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
  }
  return clipMiddle(notes || log, maxTokens * 4);
}

function logLines(message: Message): string {
  if (message.role === "tool") return `Result: ${clipMiddle(message.content, 400)}`;
  if (message.role !== "assistant") return `User: ${clipMiddle(message.content, 3000)}`;
  const calls = (message.toolCalls ?? []).map((call) => `Called ${call.name} ${clipMiddle(call.arguments, 300)}`);
  return [...(message.content ? [`Assistant: ${clipMiddle(message.content, 800)}`] : []), ...calls].join("\n");
}
