import { type Row, repeat, widthOf } from "./cells.ts";

export interface WrapOptions {
  /** The prefix of the first row. */
  first?: Row;
  /** The prefix of the other rows. The default is spaces, as wide as `first`. */
  rest?: Row;
  /** Fills each row to its end instead of breaking between words. */
  anywhere?: boolean;
}

/** Breaks a line into rows of at most `width` columns. No cell is dropped, spaces included. */
export function wrap(line: Row, width: number, options: WrapOptions = {}): Row[] {
  const { first = [], rest = repeat(" ", widthOf(first)), anywhere = false } = options;
  const rows: Row[] = [];
  let start = 0;
  do {
    const wanted = rows.length === 0 ? first : rest;
    const margin = widthOf(wanted) + 2 <= width ? wanted : [];
    let room = width - widthOf(margin);
    let end = start;
    let afterSpace = start;
    for (let cell = line[end]; cell && (cell.width <= room || end === start); cell = line[end]) {
      room -= cell.width;
      end++;
      if (cell.text === " ") afterSpace = end;
    }
    // Break at the last space, unless that would leave the row nearly empty.
    if (!anywhere && end < line.length && afterSpace > start + (end - start) / 3) end = afterSpace;
    rows.push([...margin, ...line.slice(start, end)]);
    start = end;
  } while (start < line.length);
  return rows;
}
