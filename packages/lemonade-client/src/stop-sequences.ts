/** Ends a reply's text before the first stop sequence, for a backend that does not do so itself. */
export class StopSequences {
  readonly #sequences: readonly string[];
  /** The end of the text so far, while it may be the start of a sequence. */
  #held = "";
  reached = false;

  constructor(sequences: readonly string[]) {
    this.#sequences = sequences.filter((sequence) => sequence !== "");
  }

  /** The text to report for the next piece from the server. */
  push(piece: string): string {
    const text = this.#held + piece;
    const starts = this.#sequences.map((sequence) => text.indexOf(sequence)).filter((index) => index >= 0);
    this.reached = starts.length > 0;
    const end = this.reached ? Math.min(...starts) : this.#possibleStart(text);
    this.#held = this.reached ? "" : text.slice(end);
    return text.slice(0, end);
  }

  /** The text that is still to be reported when the reply ends. */
  end(): string {
    return this.#held;
  }

  #possibleStart(text: string): number {
    const longest = Math.max(0, ...this.#sequences.map(({ length }) => length));
    let index = Math.max(0, text.length - longest);
    while (index < text.length && !this.#sequences.some((each) => each.startsWith(text.slice(index)))) index++;
    return index;
  }
}
