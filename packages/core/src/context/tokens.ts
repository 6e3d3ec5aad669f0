import type { ChatRequest, Message } from "../model/chat-model.ts";
import { clipMiddle } from "../text/plain-text.ts";

/** For each letter, those that commonly follow it in English and in code. Other pairs seldom share a token. */
const FOLLOWERS: Readonly<Record<string, string>> = {
  a: "bcdgiklmnprstuvy",
  b: "aejlouy",
  c: "aehiklortu",
  d: "aeios",
  e: "acdelmnprstvwx",
  f: "aefiloru",
  g: "ehior",
  h: "aeiot",
  i: "acdefglmnoprstv",
  j: "e",
  k: "es",
  l: "adeilosuy",
  m: "abeimop",
  n: "acdegiosty",
  o: "bcdflmnoprstuvw",
  p: "aeloprtu",
  q: "u",
  r: "aeimnorstuy",
  s: "acehikopstuwy",
  t: "aehiorstuy",
  u: "aceilmnprst",
  v: "aei",
  w: "aehior",
  x: "t",
  y: "ops",
};
/** Pairs of punctuation marks that are one token in every common vocabulary. */
const JOINED_SIGNS = /^(":|",|\{"|"\}|\}\}|\},|\["|"\]|"\$|\$\{|\$\(|--|==|&&|\|\||\/\/|\.\.|``|##|\*\*)$/;
/** Letters beyond ASCII that have a token each: Latin-1's small ones, and basic Cyrillic. */
const SINGLE_LETTER = /[à-öø-ýА-я]/;
const LETTERS_PER_TOKEN = 4;
const SPACES_PER_TOKEN = 4;
const MOST_CHARACTERS_PER_TOKEN = LETTERS_PER_TOKEN + 1;

/** What a chat template adds: to a request, for explaining tools, around each tool, and around a message or a call. */
const TEMPLATE_TOKENS = { request: 48, tools: 80, tool: 14, message: 8, call: 24, image: 600 };

/**
 * Estimates a text's tokens without a tokenizer, erring high. An average of bytes per token would be three times too
 * low for hashes, base64 and CJK. So each character counts as a token, unless common vocabularies merge it with the one
 * before.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let last = "";
  let length = 0;
  for (const next of text) {
    const joined = joins(last, next, length);
    if (!joined) tokens += next < "\x80" || SINGLE_LETTER.test(next) ? 1 : Buffer.byteLength(next);
    length = joined && (last !== " " || next === " ") ? length + 1 : 1;
    last = next;
  }
  return tokens;
}

/** Whether a character extends the token that ends in `last` and has `length` characters so far. */
function joins(last: string, next: string, length: number): boolean {
  if (last === " ") return next === " " ? length < SPACES_PER_TOKEN : length === 1 && /[!-/:-~]/.test(next);
  if (next >= "a" && next <= "z")
    return length < LETTERS_PER_TOKEN && (FOLLOWERS[last.toLowerCase()]?.includes(next) ?? false);
  return length === 1 && JOINED_SIGNS.test(last + next);
}

/** As `estimateTokens`, for a whole prompt in a chat template. */
export function estimatePrompt({ messages, tools = [], prefill = "" }: Prompt): number {
  const start = TEMPLATE_TOKENS.request + (tools.length > 0 ? TEMPLATE_TOKENS.tools : 0) + estimateTokens(prefill);
  const described = tools.map((tool) => TEMPLATE_TOKENS.tool + estimateTokens(JSON.stringify(tool)));
  return [...described, ...messages.map(estimateMessage)].reduce((sum, tokens) => sum + tokens, start);
}

export type Prompt = Pick<ChatRequest, "messages" | "tools" | "prefill">;

export function estimateMessage(message: Message): number {
  const own = TEMPLATE_TOKENS.message + estimateTokens(message.content);
  if (message.role === "user") return own + (message.images?.length ?? 0) * TEMPLATE_TOKENS.image;
  if (message.role === "tool") return own + TEMPLATE_TOKENS.message;
  if (message.role === "system") return own;
  return (message.toolCalls ?? []).reduce(
    (sum, call) => sum + TEMPLATE_TOKENS.call + estimateTokens(call.name + call.arguments),
    own + estimateTokens(message.reasoning ?? ""),
  );
}

/**
 * Fits a text into `tokens`. It stays whole if it fits, else `cut` shortens it to a length in characters. Empty if no
 * length fits.
 */
export function withinTokens(text: string, tokens: number, cut: (text: string, length: number) => string): string {
  if (text.length <= tokens * MOST_CHARACTERS_PER_TOKEN && estimateTokens(text) <= tokens) return text;
  const length = lengthWithin(tokens, (each) => cut(text, each));
  return length === undefined ? "" : cut(text, length);
}

/** The most characters that `render` may be given for its text to keep within `tokens`. Undefined if none will do. */
export function lengthWithin(tokens: number, render: (length: number) => string): number | undefined {
  let best: number | undefined;
  for (let [low, high] = [0, Math.floor(tokens * MOST_CHARACTERS_PER_TOKEN)]; low <= high; ) {
    const middle = Math.floor((low + high) / 2);
    if (estimateTokens(render(middle)) <= tokens) [best, low] = [middle, middle + 1];
    else high = middle - 1;
  }
  return best;
}

/** As `clipMiddle`, by tokens. Empty if there is no room even to say what is left out. */
export function clipToTokens(text: string, tokens: number, advice?: string): string {
  return withinTokens(text, tokens, (whole, length) => clipMiddle(whole, length, advice));
}
