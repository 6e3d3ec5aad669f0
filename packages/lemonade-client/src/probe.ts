import { type ChatRequest, collectReply, type Message, ModelError, type ModelSupport } from "@gaia/core";
import type { ServedModel } from "./backends/backend.ts";
import { chat } from "./chat.ts";
import type { PromptMeter } from "./prompt-meter.ts";
import type { Transport } from "./transport.ts";

const QUESTION: Message = { role: "user", content: "Hi" };
const TOOL = { name: "wait", description: "Waits.", parameters: { type: "object", properties: {} } };

/**
 * Finds out whether the model's template keeps tools and past calls. What it drops adds no tokens, so the prompts'
 * token counts are compared.
 */
export async function probeTemplate(
  transport: Transport,
  served: ServedModel,
  meter: PromptMeter,
): Promise<ModelSupport> {
  const promptTokens = async (request: ChatRequest): Promise<number | undefined> => {
    try {
      return (await collectReply(chat(transport, served, meter, { ...request, maxTokens: 1 }))).usage?.promptTokens;
    } catch (error) {
      if (error instanceof ModelError && error.code !== "unreachable" && error.code !== "stalled") return undefined;
      throw error;
    }
  };
  const differ = async (first: ChatRequest, second: ChatRequest): Promise<boolean | undefined> => {
    const before = await promptTokens(first);
    const after = before && (await promptTokens(second));
    return after ? after !== before : undefined;
  };
  const tools = await differ({ messages: [QUESTION] }, { messages: [QUESTION], tools: [TOOL] });
  if (!tools) return { tools };
  return { tools, callsInHistory: await differ(afterCall({}), afterCall({ reason: "to be sure" })) };
}

function afterCall(args: Record<string, string>): ChatRequest {
  const call = { id: "probe0001", name: TOOL.name, arguments: JSON.stringify(args) };
  const messages: Message[] = [
    QUESTION,
    { role: "assistant", content: "", toolCalls: [call] },
    { role: "tool", callId: call.id, name: call.name, content: "Done." },
  ];
  return { messages, tools: [TOOL] };
}
