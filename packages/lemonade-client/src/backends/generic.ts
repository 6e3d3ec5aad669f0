import type { ModelListing, Usage } from "@gaia/core";
import { stringAt } from "../json.ts";
import type { Backend, Endpoint } from "./backend.ts";

/** OpenAI's list has no field for a model's kind. */
const NOT_FOR_CHAT = /embed|rerank/i;

/** Any other OpenAI-compatible server. It is sent the usual fields, but is not assumed to support any feature. */
export const GENERIC: Backend = {
  name: "the server",
  supports: {},
  obeysStop: false,
  obeysToolChoice: true,
  thinking: templateThinking,
  errors: {
    overflow: /context_length_exceeded/,
    noTools: /(not|n't) support (tools|tool call|function call)|tools? .{0,30}not supported/i,
  },
  direct: { recognise: async () => false, list: listedModels, open: async () => ({}) },
};

/** The chat models in OpenAI's list. */
export async function listedModels({ entries }: Endpoint): Promise<ModelListing[]> {
  const ids = entries.flatMap((entry) => stringAt(entry, "id") ?? []);
  const forChat = ids.filter((id) => !NOT_FOR_CHAT.test(id));
  return (forChat.length > 0 ? forChat : ids).map((id) => ({ id, downloaded: true }));
}

/** Lemonade's own `enable_thinking` is not used: it rewrites the last user message, which loses the cache each turn. */
export function templateThinking(on: boolean): object {
  return { chat_template_kwargs: { enable_thinking: on } };
}

export function fillsWindow({ promptTokens, completionTokens }: Usage, { window }: { window: number }): boolean {
  return promptTokens + completionTokens >= window;
}
