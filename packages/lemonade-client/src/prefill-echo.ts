/** What a server that leaves thoughts in the text puts before the echo. */
const EMPTY_THOUGHT = /^\s*<think>\s*<\/think>/;
const EMPTY_THOUGHT_MARKS = "<think></think>";

/**
 * Makes a continued reply begin with its prefill exactly once. Some versions of llama-server send the prefill back and
 * others do not, and some templates trim its white space, which the model then writes again.
 */
export class PrefillEcho {
  readonly #prefill: string;
  /** The start of the server's text while it may still be an echo; undefined once that is settled. */
  #held: string | undefined = "";

  constructor(prefill: string) {
    this.#prefill = prefill;
  }

  /** The text to report for the next piece from the server. */
  push(piece: string): string {
    if (this.#held === undefined) return piece;
    this.#held += piece;
    return this.#settle(this.#held, false);
  }

  /** The text that is still to be reported when the reply ends. */
  end(): string {
    return this.#held === undefined ? "" : this.#settle(this.#held, true);
  }

  #settle(held: string, ended: boolean): string {
    const words = this.#prefill.trim();
    const trailing = this.#prefill.slice(this.#prefill.trimEnd().length);
    const start = held.replace(EMPTY_THOUGHT, "").trimStart();
    const echoed = words !== "" && start.startsWith(words);
    const rest = echoed ? start.slice(words.length) : held;
    const mayBeEcho = !echoed && (words.startsWith(start) || EMPTY_THOUGHT_MARKS.startsWith(held.replace(/\s/g, "")));
    if (!ended && (mayBeEcho || trailing.startsWith(rest))) return "";

    let repeated = 0;
    while (repeated < trailing.length && rest[repeated] === trailing[repeated]) repeated++;
    this.#held = undefined;
    return this.#prefill + rest.slice(repeated);
  }
}
