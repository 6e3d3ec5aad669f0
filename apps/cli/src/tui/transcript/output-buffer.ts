import { plainText } from "@gaia/core";
import { type Block, type Blocks, textBlock } from "../paint/blocks.ts";
import { MUTED, type Row, type Style } from "../paint/cells.ts";
import { LineSplitter } from "./lines.ts";

/** Collects a command's output as it arrives. If there is too much, only the start and the end are kept. */
export class OutputBuffer {
  readonly #keep: number;
  readonly #splitter = new LineSplitter();
  readonly #head: string[] = [];
  #tail: string[] = [];
  #omitted = 0;

  /** `keep` is the number of lines to keep at each end. */
  constructor(keep: number) {
    this.#keep = keep;
  }

  /** The number of lines so far, including those that were dropped. */
  get count(): number {
    return this.#head.length + this.#omitted + this.#tail.length + (this.#splitter.open === "" ? 0 : 1);
  }

  append(text: string): void {
    // A progress bar redraws one line without ever ending it, so only its last two states are kept.
    const redrawn = this.#splitter.open.split("\r");
    if (redrawn.length > 2) this.#splitter.open = redrawn.slice(-2).join("\r");
    for (const line of this.#splitter.take(text)) (this.#head.length < this.#keep ? this.#head : this.#tail).push(line);
    if (this.#tail.length > 2 * this.#keep) {
      this.#omitted += this.#tail.length - this.#keep;
      this.#tail = this.#tail.slice(-this.#keep);
    }
  }

  blocks(style: Style, margin: Row, anywhere = true): Blocks {
    const [head, tail, { open }] = [this.#head, this.#tail, this.#splitter];
    const gap = this.#omitted > 0 ? 1 : 0;
    return {
      length: this.count - this.#omitted + gap,
      at: (index): Block => {
        if (gap && index === head.length)
          return textBlock(`… ${this.#omitted} lines left out …`, MUTED, { first: margin });
        const line = head[index] ?? tail[index - head.length - gap] ?? open;
        return textBlock(plainText(line), style, { first: margin, rest: margin, anywhere });
      },
    };
  }
}
