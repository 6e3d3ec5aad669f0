import type { ServedModel } from "../catalogue.ts";
import { Refusal } from "../exchange.ts";
import { choice, event, type Fields, type Personality, plainClosing } from "./personality.ts";

const TOO_LONG = "the prompt is longer than the context length currently available to the model; shorten the prompt";

export const OLLAMA: Personality = {
  owner: "library",
  loadsOnDemand: true,
  answer(route, body, catalogue): unknown {
    const { models } = catalogue;
    if (route === "GET /api/tags") {
      return { models: models.map((model) => ({ ...summary(model), remote_host: model.remoteHost })) };
    }
    if (route === "GET /api/ps") {
      const running = models.filter((model) => model.loadedAt);
      return { models: running.map((model) => ({ ...summary(model), size_vram: 0, context_length: model.loadedAt })) };
    }
    if (route !== "POST /api/show" && route !== "POST /api/generate") return undefined;
    const model = catalogue.find(body.model);
    if (route === "POST /api/generate") {
      catalogue.load(model, model.grants);
      return { model: model.id, response: "", done: true, done_reason: "load" };
    }
    const forChat = ["completion", ...(model.ignoresTools ? [] : ["tools"])];
    return {
      capabilities: model.labels.includes("embeddings") ? ["embedding"] : forChat,
      parameters: Object.entries(model.sampling ?? {})
        .map(([name, value]) => `${name.padEnd(30)} ${value}`)
        .join("\n"),
      model_info: { "general.parameter_count": model.parameters },
    };
  },
  prompt({ chat, model, render, tokensIn, window }): string {
    const refusal = (message: string): Refusal => new Refusal(400, { error: { message, type: "api_error" } });
    if (model.ignoresTools && chat.tools) throw refusal(`${model.id} does not support tools`);
    // The oldest messages go until the rest fits. The system's stay, and so does the last.
    for (let first = 0; first < chat.messages.length; first++) {
      const prompt = render(chat.messages.filter(({ role }, index) => index >= first || role === "system"));
      chat.cut = first > 0;
      if (tokensIn(prompt) < window) return prompt;
    }
    chat.cut = false;
    throw refusal(TOO_LONG);
  },
  continues: () => false,
  obeysStop: true,
  room: ({ chat }) => chat.max_tokens ?? Number.POSITIVE_INFINITY,
  reasoningField: "reasoning",
  calls: "whole",
  closing: plainClosing,
  failure: () => event(choice({ role: "assistant", content: "" })),
};

/** Ollama's own chat route, as far as it tells whether a prompt fits. */
export function ollamaChat(tokens: number, window: number, { truncate }: Fields): Fields {
  if (truncate === false && tokens >= window) throw new Refusal(400, { error: TOO_LONG });
  return { message: { role: "assistant", content: "I" }, done: true, done_reason: "length" };
}

function summary({ id, size }: ServedModel): Fields {
  return { name: id, model: id, size: Math.round(size * 1e9) };
}
