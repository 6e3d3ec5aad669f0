import { Refusal } from "../exchange.ts";
import { type Personality, plainClosing, roomInWindow } from "./personality.ts";

export const LM_STUDIO: Personality = {
  owner: "organization_owner",
  loadsOnDemand: true,
  answer(route, body, catalogue): unknown {
    if (route === "POST /api/v1/models/load") {
      const model = catalogue.find(body.model);
      catalogue.load(model, (body.context_length as number | undefined) ?? model.grants);
      return { type: "llm", instance_id: model.id, status: "loaded" };
    }
    if (route === "GET /v1/models") return undefined;
    // Any unknown route gets a 200.
    if (route !== "GET /api/v1/models") return { error: `Unexpected endpoint or method. (${route})` };
    const models = catalogue.models.map(({ id, labels, size, loadedAt, maxContext }) => ({
      type: labels.includes("embeddings") ? "embedding" : "llm",
      key: id,
      size_bytes: Math.round(size * 1e9),
      loaded_instances: loadedAt ? [{ id, config: { context_length: loadedAt } }] : [],
      max_context_length: maxContext,
      capabilities: { trained_for_tool_use: labels.includes("tool-calling") },
    }));
    return { models };
  },
  prompt({ chat, model, render, tokensIn, window }): string {
    const { messages } = chat;
    const tokens = tokensIn(render(messages));
    if (tokens < window) return render(messages);
    // With that setting, it keeps the opening and as many of the last messages as fit.
    for (let from = 3; model.cutsMiddle && from < messages.length; from++) {
      const prompt = render([...messages.slice(0, 2), ...messages.slice(from)]);
      chat.cut = tokensIn(prompt) < window;
      if (chat.cut) return prompt;
    }
    throw new Refusal(400, { error: `Cannot truncate prompt with n_keep (${tokens}) >= n_ctx (${window})` });
  },
  continues: () => false,
  obeysStop: true,
  room: roomInWindow,
  closing: plainClosing,
  failure: (message) => `event: error\ndata: ${JSON.stringify({ error: { message }, message })}\n\n`,
};
