import { BLANK, type Blocks, concatBlocks } from "../paint/blocks.ts";
import type { Row } from "../paint/cells.ts";

/** One thing in the transcript: a message, a call, a notice. */
export interface Entry {
  /** Consecutive entries of the same group have no blank line between them. */
  readonly group?: "work" | "notice";
  blocks(unfolded: boolean, now: number): Blocks;
}

interface Position {
  entry: number;
  block: number;
  row: number;
}

type PositionedRow = Position & { cells: Row };

/** The entries of the conversation, and the scroll position. Only the visible rows are ever laid out. */
export class Transcript {
  /** Whether reasoning and the model's calls are shown whole. */
  unfolded = false;
  #entries: Entry[] = [];
  /** The top row, while the user has scrolled away from the end. */
  #anchor: Position | undefined;
  #last: { width: number; height: number; now: number } = { width: 80, height: 20, now: 0 };

  get scrolled(): boolean {
    return this.#anchor !== undefined;
  }

  add<Added extends Entry>(entry: Added): Added {
    this.#entries.push(entry);
    return entry;
  }

  remove(entry: Entry): void {
    const index = this.#entries.lastIndexOf(entry);
    if (index >= 0) this.#entries.splice(index, 1);
  }

  clear(): void {
    this.#entries = [];
    this.toEnd();
  }

  toStart(): void {
    this.#anchor = { entry: 0, block: 0, row: 0 };
  }

  toEnd(): void {
    this.#anchor = undefined;
  }

  /** Moves by rows; negative is towards the start. */
  scroll(rows: number): void {
    const top = this.#window()[0];
    if (top) this.#anchor = (rows < 0 ? take(this.#before(top), -rows) : take(this.#from(top), rows + 1)).at(-1) ?? top;
  }

  scrollPages(pages: number): void {
    this.scroll(pages * Math.max(1, this.#last.height - 2));
  }

  /** Draws the visible part, in at most `height` rows. */
  view(width: number, height: number, now: number): Row[] {
    this.#last = { width, height, now };
    return this.#window().map(({ cells }) => cells);
  }

  #window(): PositionedRow[] {
    const { height } = this.#last;
    const rows = this.#anchor ? take(this.#from(this.#anchor), height + 1) : [];
    if (rows.length > height) return rows.slice(0, height);
    this.toEnd();
    return take(this.#before({ entry: this.#entries.length, block: 0, row: 0 }), height).reverse();
  }

  #blocks(index: number): Blocks {
    const entry = this.#entries[index];
    const blocks = entry?.blocks(this.unfolded, this.#last.now) ?? [];
    const close = index === 0 || (entry?.group !== undefined && entry.group === this.#entries[index - 1]?.group);
    return close || blocks.length === 0 ? blocks : concatBlocks([BLANK], blocks);
  }

  #rows(blocks: Blocks, entry: number, block: number): PositionedRow[] {
    return (blocks.at(block)?.(this.#last.width) ?? []).map((cells, row) => ({ entry, block, row, cells }));
  }

  *#from(start: Position): Generator<PositionedRow> {
    for (let entry = start.entry; entry < this.#entries.length; entry++) {
      const blocks = this.#blocks(entry);
      for (let block = entry === start.entry ? start.block : 0; block < blocks.length; block++) {
        const first = entry === start.entry && block === start.block;
        yield* this.#rows(blocks, entry, block).slice(first ? start.row : 0);
      }
    }
  }

  *#before(end: Position): Generator<PositionedRow> {
    for (let entry = end.entry; entry >= 0; entry--) {
      const blocks = this.#blocks(entry);
      for (let block = Math.min(blocks.length - 1, entry === end.entry ? end.block : Infinity); block >= 0; block--) {
        const last = entry === end.entry && block === end.block;
        yield* this.#rows(blocks, entry, block)
          .slice(0, last ? end.row : undefined)
          .reverse();
      }
    }
  }
}

function take<Item>(items: Iterator<Item>, count: number): Item[] {
  const taken: Item[] = [];
  while (taken.length < count) {
    const next = items.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}
