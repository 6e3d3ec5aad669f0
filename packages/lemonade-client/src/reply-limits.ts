import type { ChatRequest, ModelEvent } from "@gaia/core";
import type { Served } from "./backend.ts";
import { DEFAULT_MAX_TOKENS } from "./defaults.ts";

// In stall timeouts, which are minutes by default.
const FIRST_TOKEN = 5;
const HELD_CALL = { least: 2, most: 15 };
/** A slow CPU reads about so much of a prompt in one timeout. */
const PROMPT_TOKENS = 1000;
const BYTES_PER_TOKEN = 4;

/** How long one reply may stay silent, given what it has sent so far. */
export class ReplyLimits {
  readonly #request: ChatRequest;
  readonly #served: Served;
  readonly #promptTokens: number;
  readonly #timeoutMs: number;
  #promptRead = -1;
  #tokens = 0;
  #firstTokenAt = 0;

  constructor(request: ChatRequest, served: Served, requestBytes: number, timeoutMs: number) {
    this.#request = request;
    this.#served = served;
    this.#promptTokens = Math.min(requestBytes / BYTES_PER_TOKEN, served.contextSize);
    this.#timeoutMs = timeoutMs;
  }

  get started(): boolean {
    return this.#tokens > 0;
  }

  /** Whether an event shows the model at work. Anything that a server could repeat for ever does not. */
  advances(event: ModelEvent): boolean {
    if (event.type === "progress") {
      const before = this.#promptRead;
      this.#promptRead = Math.max(before, event.done ?? 0);
      return this.#promptRead > before;
    }
    if (!("text" in event) || event.text === "") return false;
    if (this.#tokens++ === 0) this.#firstTokenAt = performance.now();
    return true;
  }

  /** The silence to allow from now, in stall timeouts. */
  get timeouts(): number {
    const { tools = [], maxTokens = DEFAULT_MAX_TOKENS } = this.#request;
    const { dialect, holdsCalls } = this.#served;
    const held = tools.length > 0 && holdsCalls;
    if (!this.started) return Math.max(FIRST_TOKEN, this.#promptTokens / PROMPT_TOKENS, held ? HELD_CALL.most : 0);
    // Only llama.cpp is known to send a call while it is being written.
    if (tools.length === 0 || dialect === "llama.cpp") return 1;
    if (!held) return HELD_CALL.least;
    const msPerToken = (performance.now() - this.#firstTokenAt) / Math.max(1, this.#tokens - 1);
    const longestCall = (msPerToken * (maxTokens - this.#tokens)) / this.#timeoutMs;
    return Math.min(Math.max(longestCall, HELD_CALL.least), HELD_CALL.most);
  }
}
