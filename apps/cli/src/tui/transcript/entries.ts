import type { TextKind } from "@gaia/bash-agent";
import { counted } from "@gaia/core";
import { describeDuration } from "../../text/describe.ts";
import { type Block, type Blocks, concatBlocks, diffBlocks, textBlock } from "../paint/blocks.ts";
import { ACCENT, BAD, BOLD, CAUTION, cells, MUTED, PLAIN } from "../paint/cells.ts";
import { linesOf } from "./lines.ts";
import { OutputBuffer } from "./output-buffer.ts";
import type { Entry } from "./transcript.ts";

const REASONING_LINES_KEPT = 2000;
const REASONING_ROWS_LIVE = 2;
const MESSAGE_LINES_WHOLE = 10;
const MESSAGE_LENGTH_WHOLE = 1000;
/** The lines that a folded message shows at each end. */
const MESSAGE_LINES_FOLDED = 3;

const NOTICES = {
  plain: { mark: "  ", style: PLAIN },
  info: { mark: "  ", style: MUTED },
  warning: { mark: "! ", style: CAUTION },
  error: { mark: "✗ ", style: BAD },
} as const;

/** A message from the user. A long one, which is usually a paste, is folded to its start and end. */
export function userMessage(text: string): Entry {
  const lines = linesOf(text);
  const blocks = lines.map((line, index) =>
    textBlock(line, BOLD, { first: cells(index === 0 ? "› " : "  ", { ...ACCENT, bold: true }) }),
  );
  if (lines.length <= MESSAGE_LINES_WHOLE && text.length <= MESSAGE_LENGTH_WHOLE) return { blocks: () => blocks };
  const short = blocks.map(
    (block): Block =>
      (width) => {
        const rows = block(width);
        return rows.length > 3 ? [...rows.slice(0, 2), cells("  … (ctrl-o)", MUTED), ...rows.slice(-1)] : rows;
      },
  );
  const hidden = lines.length - 2 * MESSAGE_LINES_FOLDED;
  const folded =
    hidden > 1
      ? [
          ...short.slice(0, MESSAGE_LINES_FOLDED),
          ...foldMark(hidden, "more line"),
          ...short.slice(-MESSAGE_LINES_FOLDED),
        ]
      : short;
  return { blocks: (unfolded) => (unfolded ? blocks : folded) };
}

/** The line that stands for what is folded away. */
export function foldMark(count: number, what: string): Block[] {
  return count > 0 ? [textBlock(`  … ${counted(count, what)} (ctrl-o)`, MUTED)] : [];
}

export function notice(text: string, kind: TextKind): Entry {
  if (kind === "diff") {
    const blocks = diffBlocks(text.replaceAll("\r\n", "\n"), cells("  "));
    return { blocks: () => blocks };
  }
  const { mark, style } = NOTICES[kind];
  const blocks = linesOf(text).map((line, index) =>
    textBlock(line, style, { first: cells(index === 0 ? mark : "  ", style) }),
  );
  return { group: kind === "plain" ? undefined : "notice", blocks: () => blocks };
}

/** The model's reasoning. Folded, it shows its latest words while it streams, and a single line afterwards. */
export class Reasoning implements Entry {
  readonly group = "work";
  readonly #text = new OutputBuffer(REASONING_LINES_KEPT);
  readonly #since: number;
  #latest = "";
  #took: number | undefined;

  constructor(now: number) {
    this.#since = now;
  }

  append(text: string): void {
    this.#text.append(this.#latest === "" ? text.trimStart() : text);
    this.#latest = (this.#latest + text).trimStart();
    // The text is cut only now and then, so that the visible rows do not shift with every word.
    if (this.#latest.length > 3000) this.#latest = this.#latest.slice(-1000);
  }

  end(now: number): void {
    this.#took = now - this.#since;
  }

  blocks(unfolded: boolean): Blocks {
    const took = this.#took;
    const title = took === undefined ? "Thinking" : took < 1000 ? "Thought" : `Thought for ${describeDuration(took)}`;
    const head = [textBlock(`${unfolded ? "▾" : "▸"} ${title}`, MUTED)];
    const margin = cells("  ");
    if (unfolded) return concatBlocks(head, this.#text.blocks(MUTED, margin, false));
    const latest = textBlock(this.#latest.replace(/\s+/g, " "), MUTED, { first: margin });
    const live: Block = (width) => latest(width).slice(-REASONING_ROWS_LIVE);
    return took === undefined ? [...head, live] : head;
  }
}
