import type { ChatRequest, ModelEvent } from "@gaia/core";
import type { ServedModel } from "./backends/backend.ts";

// How long to wait for the first token, in stall timeouts. One is a minute by default.
const FIRST_TOKEN = 5;
/** For a server that sends nothing while the model writes a tool call. */
const HELD_CALL = { first: 15, midReply: 2 };
/** About how many tokens of a prompt a slow CPU reads in one stall timeout. */
const PROMPT_TOKENS = 1000;
const BYTES_PER_TOKEN = 4;

/** How long one reply may stay silent, given what it has sent so far. */
export class ReplyLimits {
  readonly #hasTools: boolean;
  readonly #served: ServedModel;
  readonly #promptTokens: number;
  #promptRead = -1;
  #started = false;

  constructor(request: ChatRequest, served: ServedModel, requestBytes: number) {
    this.#hasTools = Boolean(request.tools?.length);
    this.#served = served;
    this.#promptTokens = Math.min(requestBytes / BYTES_PER_TOKEN, served.contextSize);
  }

  get started(): boolean {
    return this.#started;
  }

  /** Whether an event shows progress. Anything that a stuck server could repeat for ever does not count. */
  advances(event: ModelEvent): boolean {
    if (event.type === "progress") {
      const before = this.#promptRead;
      this.#promptRead = Math.max(before, event.done ?? 0);
      return this.#promptRead > before;
    }
    if (!("text" in event) || event.text === "") return false;
    this.#started = true;
    return true;
  }

  /** The silence to allow from now, in stall timeouts. */
  get timeouts(): number {
    const { calls } = this.#served.backend;
    if (this.#started) return this.#hasTools && calls !== "streamed" ? HELD_CALL.midReply : 1;
    const least = this.#hasTools && calls === "held" ? HELD_CALL.first : FIRST_TOKEN;
    return Math.max(least, this.#promptTokens / PROMPT_TOKENS);
  }
}
