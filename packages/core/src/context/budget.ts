import type { Message } from "../model/chat-model.ts";
import { estimatePrompt, type Prompt } from "./tokens.ts";

/**
 * Below this many tokens, estimating by an average is unsafe: one dense result can use up the room kept for the reply.
 */
const SMALL_WINDOW_BELOW = 8192;
/** The rate assumed until the server has counted a request. Shell text takes more tokens per byte than prose. */
const FIRST_TOKENS_PER_BYTE = 1 / 3.5;
/** What a template adds around a message, and what an image costs, as bytes of text. */
const MESSAGE_BYTES = 16;
const IMAGE_BYTES = 2000;
/** Enough to say where the rest of a result is. */
const LEAST_RESULT_TOKENS = 120;
/** The tokens that results must leave free for their own call and for a list of ten earlier steps. */
const KEPT_FOR_STEPS = 340;

/** Whether a window is so small that each prompt must be fitted to it, with token estimates that err high. */
export function isSmallWindow(window: number): boolean {
  return window < SMALL_WINDOW_BELOW;
}

/** Knows the window, and estimates prompts from the server's own count of the last one. */
export class Budget {
  /** In tokens. */
  window = 0;
  #counted: { bytes: number; tokens: number } | undefined;
  /**
   * The factor by which the server's last count exceeded our estimate. It is never below 1, because a low count may
   * mean that the server truncated the prompt.
   */
  #excess = 1;

  get small(): boolean {
    return this.window > 0 && isSmallWindow(this.window);
  }

  /** The tokens that a prompt may take, leaving room for the reply. */
  limit(maxTokens: number): number {
    const limit = this.window - Math.min(maxTokens, Math.floor(this.window / 4));
    return this.small ? Math.floor(limit / this.#excess) : limit;
  }

  /**
   * The tokens that a reply may have. In a small window it is capped at what the prompt leaves free, since some servers
   * generate past the window's end.
   */
  replyLimit(prompt: Prompt, maxTokens: number): number {
    return this.small ? Math.min(maxTokens, this.window - Math.ceil(this.estimate(prompt) * this.#excess)) : maxTokens;
  }

  estimate(prompt: Prompt): number {
    if (this.small) return estimatePrompt(prompt);
    const bytes = promptBytes(prompt);
    if (!this.#counted) return Math.ceil(bytes * FIRST_TOKENS_PER_BYTE);
    const rate = this.#counted.tokens / this.#counted.bytes;
    const added = bytes - this.#counted.bytes;
    return Math.ceil(this.#counted.tokens + added * (added > 0 ? Math.max(rate, FIRST_TOKENS_PER_BYTE) : rate));
  }

  calibrate(prompt: Prompt, tokens: number): void {
    if (tokens <= 0) return;
    this.#counted = { bytes: promptBytes(prompt), tokens };
    if (this.small) this.#excess = Math.max(1, tokens / estimatePrompt(prompt));
  }

  /** About how much text makes that many tokens, erring low. */
  bytesFor(tokens: number): number {
    return tokens * Math.min(3, this.#counted ? this.#counted.bytes / this.#counted.tokens : 3);
  }

  /**
   * The characters that each of a step's results may take: about a sixth of the window. All together get twice that,
   * within half the `room` for history, or the next compaction would take them before the model has read them.
   */
  resultLimit(calls: number, room: number): number {
    const single = Math.min(this.bytesFor(this.window / 6), 32_768);
    return Math.floor(Math.max(500, Math.min(single, Math.min(2 * single, this.bytesFor(room / 2)) / calls)));
  }

  /** As `resultLimit` for a small window, in tokens. `room` is what is free beside the user's request. */
  resultTokens(calls: number, room: number): number {
    const share = Math.min(room * 0.45, room - KEPT_FOR_STEPS);
    return Math.floor(Math.max(LEAST_RESULT_TOKENS, Math.min(this.window / 5, share / calls)));
  }
}

function promptBytes({ messages, tools = [] }: Prompt): number {
  return messages.reduce((sum, message) => sum + messageBytes(message), JSON.stringify(tools).length);
}

export function messageBytes(message: Message): number {
  const texts = [message.content];
  if (message.role === "assistant") {
    texts.push(message.reasoning ?? "", ...(message.toolCalls ?? []).map((call) => call.name + call.arguments));
  }
  const images = message.role === "user" ? (message.images?.length ?? 0) : 0;
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), MESSAGE_BYTES + images * IMAGE_BYTES);
}
