import { Refusal } from "../exchange.ts";
import { DONE, event, type Personality, plainClosing, roomInWindow } from "./personality.ts";

export const VLLM: Personality = {
  owner: "vllm",
  prompt({ chat, model, render, tokensIn, window }): string {
    const refusal = (message: string): Refusal =>
      new Refusal(400, { error: { message, type: "BadRequestError", code: 400 } });
    if (model.ignoresTools && chat.tools) {
      throw refusal('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set');
    }
    const prompt = render(chat.messages);
    const [tokens, cap] = [tokensIn(prompt), chat.max_tokens ?? 1];
    if (tokens + cap <= window) return prompt;
    throw refusal(
      `This model's maximum context length is ${window} tokens. However, you requested ${tokens + cap} tokens ` +
        `(${tokens} in the messages, ${cap} in the completion).`,
    );
  },
  continues: (chat) => chat.continue_final_message === true && chat.add_generation_prompt === false,
  obeysStop: true,
  room: roomInWindow,
  reasoningField: "reasoning",
  closing: plainClosing,
  failure: (message) => event({ error: { message, type: "InternalServerError", code: 500 } }) + DONE,
};
