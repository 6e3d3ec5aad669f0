import { tooManyRequests } from "./errors.ts";

const MIB = 1024 * 1024;

/** A request that would exceed one of these is refused at once, not queued. */
export const LIMITS = {
  bodyBytes: 16 * MIB,
  /** The bodies of all requests together. */
  totalBodyBytes: 64 * MIB,
  /** The part of `totalBodyBytes` that only bodies up to `smallBodyBytes` may use. */
  reservedForSmallBodies: 16 * MIB,
  smallBodyBytes: MIB,
  /** A chat's text, for each token of the window. This allows about 16 windows, as a long history is summarised. */
  chatBytesPerToken: 64,
  /** How deep a body's JSON may nest. */
  nesting: 64,
  /** The values in a body's JSON. Once parsed, a value takes many times its size in memory. */
  values: 200_000,
  turns: 64,
  toolCalls: 256,
  /** When more are needed, the one that has been idle for longest is closed. */
  keptConversations: 64,
  /** Kept for `previous_response_id`; the oldest go first. */
  storedResponses: 1000,
  storedResponseBytes: 32 * MIB,
  idleMs: 30 * 60 * 1000,
  keepAliveMs: 5000,
} as const;

/** Limits how many requests of one kind run at once. Unlike core's `TaskQueue`, it refuses those beyond the limit. */
export class ConcurrencyLimit {
  readonly #limit: number;
  readonly #what: string;
  #running = 0;

  constructor(limit: number, what: string) {
    this.#limit = limit;
    this.#what = what;
  }

  /** Returns the function that releases the slot, or throws a 429. */
  acquire(): () => void {
    if (this.#running >= this.#limit) {
      throw tooManyRequests("too_many_requests", `The limit of ${this.#limit} ${this.#what} at once is reached.`);
    }
    this.#running++;
    return () => void this.#running--;
  }
}
