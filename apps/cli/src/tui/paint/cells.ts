import { visible } from "@gaia/core";
import stringWidth from "string-width";

export type Colour = "red" | "green" | "amber" | "cyan" | "magenta" | "muted";

export interface Style {
  colour?: Colour;
  bold?: boolean;
  underline?: boolean;
  inverse?: boolean;
  /** Whether the terminal's cursor is placed on this cell. */
  cursor?: boolean;
}

/** One character as the user sees it. Only `cells` creates them, so none contains a control character. */
export interface Cell {
  readonly text: string;
  readonly width: number;
  readonly style: Style;
}

export type Row = readonly Cell[];

export const PLAIN: Style = {};
export const BOLD: Style = { bold: true };
export const MUTED: Style = { colour: "muted" };
export const ACCENT: Style = { colour: "cyan" };
export const GOOD: Style = { colour: "green" };
export const CAUTION: Style = { colour: "amber" };
export const BAD: Style = { colour: "red" };

const TAB_STOP = 8;
/** Matches text of Latin letters and our own symbols, in which every code unit is one character of one column. */
const SIMPLE = /^[\t\x20-\x7e\xa0-\xac\xaf-\u02ff\u2500-\u259f\u2800-\u28ff•…–›●▸▾↑↓↳✓✗]*$/;

/** Turns any text into one line of cells. Control characters are spelled out, and tabs are expanded. */
export function cells(text: string, style: Style = PLAIN): Cell[] {
  const safe = visible(text.toWellFormed()).replace(/[\n\u2028\u2029]/g, "⏎");
  const row: Cell[] = [];
  let column = 0;
  for (const character of graphemes(safe)) {
    if (character === "\t") {
      do row.push({ text: " ", width: 1, style });
      while (++column % TAB_STOP !== 0);
      continue;
    }
    const width = SIMPLE.test(character) ? 1 : Math.min(2, stringWidth(character));
    // A combining mark with no base character gets a space, or it would combine with the cell before it.
    if (/^[\p{Mn}\p{Me}]/u.test(character)) row.push({ text: ` ${character}`, width: 1, style });
    else if (width > 0) row.push({ text: character, width, style });
    column += width;
  }
  return row;
}

/**
 * Splits text into characters as terminals do: an emoji sequence is one, and so is a letter with its accents.
 * `Intl.Segmenter` is not used, because it also joins the spacing vowels of Hindi and Thai, which get a cell of their
 * own in a terminal, and because on Node 20 it is many times slower on long lines.
 */
export function graphemes(text: string): string[] {
  if (SIMPLE.test(text)) return text.split("");
  return text.match(GRAPHEME) ?? [];
}

const EMOJI = String.raw`\p{Extended_Pictographic}[\ufe0e\ufe0f\p{Emoji_Modifier}\u{e0020}-\u{e007f}]{0,8}`;
const GRAPHEME = new RegExp(
  String.raw`\p{RI}{2}|${EMOJI}(?:\u200d${EMOJI}){0,6}|.[\p{Mn}\p{Me}\u1160-\u11ff]{0,8}`,
  "gsu",
);

export function widthOf(row: Row): number {
  let width = 0;
  for (const cell of row) width += cell.width;
  return width;
}

export function repeat(character: string, count: number, style: Style = PLAIN): Cell[] {
  return cells(character.repeat(Math.max(0, count)), style);
}

/** Cuts a row to a width, ending it with an ellipsis if anything is lost. */
export function clip(row: Row, width: number): Row {
  if (widthOf(row) <= width) return row;
  let used = 1;
  const end = row.findIndex((cell) => {
    used += cell.width;
    return used > width;
  });
  return width < 1 ? [] : [...row.slice(0, end), ...cells("…", MUTED)];
}

/** Cuts or pads a row to exactly this width. */
export function fit(row: Row, width: number): Row {
  const clipped = clip(row, width);
  return [...clipped, ...repeat(" ", width - widthOf(clipped))];
}
