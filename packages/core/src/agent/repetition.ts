import { TurnError } from "./events.ts";

type Channel = "reasoning" | "text" | "call_delta";

/**
 * How many characters of repetition are tolerated. Files repeat themselves more than answers do, and reasoning least.
 */
const TOLERATED: Readonly<Record<Channel, number>> = { reasoning: 2000, text: 3000, call_delta: 8000 };
const CUT_OFF_TAILS = [300, 1000];
const LEAST_REPEATS = 5;
/** The interval counts stream chunks, not characters: a stuck model sends many chunks, whatever their length. */
const PIECES_BETWEEN_CHECKS = 64;

export class RunawayReply extends TurnError {
  constructor() {
    super("repetition", "The model kept repeating itself. Rephrase the request, or try another model.");
  }
}

/** Watches a reply as it streams, and throws `RunawayReply` once it is going round in circles. */
export class RepetitionWatch {
  #channel: Channel | undefined;
  #recent = "";
  #pieces = 0;

  see(channel: Channel, piece: string): void {
    if (channel !== this.#channel) this.#recent = "";
    this.#channel = channel;
    this.#recent += piece;
    if (++this.#pieces % PIECES_BETWEEN_CHECKS !== 0 || this.#recent.length < TOLERATED[channel]) return;
    this.#recent = this.#recent.slice(-TOLERATED[channel]);
    if (repeats(this.#recent)) throw new RunawayReply();
  }

  /**
   * Checks a reply that hit the token limit. Here a shorter run of repetition is enough to show that more tokens would
   * not help.
   */
  seeCutOff(): void {
    const tails = CUT_OFF_TAILS.filter((length) => length <= this.#recent.length);
    if (this.#channel !== "call_delta" && tails.some((length) => repeats(this.#recent.slice(-length))))
      throw new RunawayReply();
  }
}

/** Whether the whole text is one substring, repeated. */
function repeats(text: string): boolean {
  const longest = Math.floor(text.length / LEAST_REPEATS);
  const period = text.indexOf(text.slice(0, -longest), 1);
  return period > 0 && text.startsWith(text.slice(period));
}
