import type { ServedModel } from "../catalogue.ts";
import { choice, DONE, event, type Fields, type Personality } from "./personality.ts";

const DEFAULT_PROMPT_LIMIT = 2048;

export const RYZENAI: Personality = {
  owner: "ryzenai",
  answer: (route, _body, { models: [model] }) => (route === "GET /health" && model ? ryzenHealth(model) : undefined),
  dropsCalls: true,
  prompt({ chat, model, render, tokensIn }): string {
    const whole = render(chat.messages);
    const tokens = tokensIn(whole);
    const limit = model.promptLimit ?? DEFAULT_PROMPT_LIMIT;
    if (tokens <= limit) return whole;
    chat.cut = true;
    // Early versions count the prompt before they cut it, and later ones after.
    chat.promptTokens = model.countsAfterCut ? limit : tokens;
    return whole.slice(-Math.floor((whole.length * limit) / tokens));
  },
  continues: () => false,
  obeysStop: true,
  room: ({ chat }) => chat.max_tokens ?? 1500,
  calls: "text",
  // It writes its JSON by hand, and escapes no tab.
  encode: (chunk) => JSON.stringify(chunk).replace(/\\./g, (escaped) => (escaped === "\\t" ? "\t" : escaped)),
  // The finish rides on the last token's text, so there is none when that is the end-of-text token.
  closing: ({ promptTokens, completionTokens }) => [
    {
      ...choice({}),
      usage: { prompt_tokens: promptTokens, completion_tokens: completionTokens, decoding_speed_tps: 20 },
    },
  ],
  failure: (message, { behindLemonade }) =>
    event({ error: { message, type: "inference_error" } }) + (behindLemonade ? DONE : ""),
};

export function ryzenHealth({ id, promptLimit = DEFAULT_PROMPT_LIMIT }: ServedModel): Fields {
  const mode = /hybrid$/i.test(id) ? "hybrid" : "npu";
  return { status: "ok", model: id, execution_mode: mode, max_prompt_length: promptLimit };
}
