import { Refusal } from "../exchange.ts";
import { choice, DONE, type Personality, roomInWindow } from "./personality.ts";

export const FASTFLOWLM: Personality = {
  owner: "FastFlowLM",
  answer: (route, _body, { models }) =>
    route === "GET /api/ps" ? { models: models.slice(0, 1).map(({ id }) => ({ name: id, model: id })) } : undefined,
  showsTools: ({ model }) => model.labels.includes("tool-calling"),
  prompt({ chat, render, tokensIn, window }): string {
    const prompt = render(chat.messages);
    if (tokensIn(prompt) < window) return prompt;
    throw new Refusal(400, { error: { message: "Max length reached!", type: "model_error", code: 400 } });
  },
  continues: () => false,
  room: roomInWindow,
  calls: "whole",
  closing: ({ reason, promptTokens, cachedTokens, completionTokens }, { window }) => [
    {
      ...choice({ content: null }, promptTokens + completionTokens >= window ? "stop" : reason),
      usage: {
        prompt_tokens: promptTokens - cachedTokens,
        completion_tokens: completionTokens,
        active_kv_tokens: promptTokens + completionTokens,
        max_kv_token_capacity: window,
        decoding_speed_tps: 20,
      },
    },
  ],
  // Lemonade passes the JSON on as it is, and adds the closing event that it misses.
  failure: (message, { behindLemonade }) => JSON.stringify({ error: message }) + (behindLemonade ? DONE : ""),
};
