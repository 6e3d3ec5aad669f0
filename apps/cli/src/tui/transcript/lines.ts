import { startOf } from "@gaia/core";

/** A longer line is kept in pieces, so that no single block is costly to lay out. */
const MAX_LINE_LENGTH = 2000;

/** Cuts a stream of text into lines. */
export class LineSplitter {
  /** The line that has not ended yet. */
  open = "";

  /** The lines that this text completes. */
  take(text: string): string[] {
    const parts = (this.open + text).split("\n");
    const last = parts.pop() ?? "";
    const lines: string[] = [];
    for (const part of parts) lines.push(cutLong(part.endsWith("\r") ? part.slice(0, -1) : part, lines));
    this.open = cutLong(last, lines);
    return lines;
  }
}

/** The lines of a whole text. */
export function linesOf(text: string): string[] {
  return new LineSplitter().take(text.endsWith("\n") ? text : `${text}\n`);
}

function cutLong(line: string, pieces: string[]): string {
  let rest = line;
  while (rest.length > MAX_LINE_LENGTH) {
    const piece = startOf(rest, MAX_LINE_LENGTH);
    const space = piece.lastIndexOf(" ") + 1;
    const end = space > MAX_LINE_LENGTH / 2 ? space : piece.length;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return rest;
}
