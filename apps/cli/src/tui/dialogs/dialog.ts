import type { Key } from "../../input/keys.ts";
import { BOLD, cells, clip, fit, MUTED, PLAIN, type Row, repeat, type Style, widthOf } from "../paint/cells.ts";

/** What a letter does in a dialog. */
export interface Choice {
  action: string;
  /** Whether Enter must follow the letter. Otherwise a pause after the letter is enough. */
  needsEnter?: boolean;
  choose(): void;
}

/** A question in a box, which takes the place of the input line. */
export interface Dialog {
  /** How long the dialog must have been visible before a key can answer it. */
  readonly guardMs: number;
  /** Draws at most `height` rows. `ready` says whether keys can answer the dialog yet. */
  view(width: number, height: number, ready: boolean): Row[];
  /** Returns whether the key was used. Until the dialog is `ready`, keys can only scroll it. */
  press(key: Key, ready: boolean): boolean;
  /** The choice for a letter. `DialogHost` makes it once it is clear that the letter does not start a message. */
  choice?(letter: string): Choice | undefined;
}

/** The columns that a box's border and padding take up. */
export const BOX_COLUMNS = 4;

export function box(title: string, rows: readonly Row[], width: number, style: Style, note = ""): Row[] {
  const edge = (left: string, label: Row, right: string): Row => {
    const shown = clip(label, width - BOX_COLUMNS);
    const line = "─".repeat(Math.max(0, width - 3 - widthOf(shown)));
    return [...cells(`${left}─`, style), ...shown, ...cells(line + right, style)];
  };
  return [
    edge("╭", cells(` ${title} `, BOLD), "╮"),
    ...rows.map((row) => [...cells("│ ", style), ...fit(row, width - BOX_COLUMNS), ...cells(" │", style)]),
    edge("╰", cells(note && ` ${note} `, style), "╯"),
  ];
}

/** Lays out keys with their actions, on as many rows as they need. They are grey until the dialog is `ready`. */
export function keyHints(hints: readonly (readonly [string, string])[], width: number, ready: boolean): Row[] {
  const rows: Row[] = [];
  for (const [key, action] of hints) {
    const hint = ready
      ? [...cells(key, { colour: "cyan", bold: true }), ...cells(` ${action}`, PLAIN)]
      : cells(`${key} ${action}`, MUTED);
    const last = rows.at(-1);
    if (last && widthOf(last) + 3 + widthOf(hint) <= width) rows.splice(-1, 1, [...last, ...repeat(" ", 3), ...hint]);
    else rows.push(hint);
  }
  return rows;
}

/** How many rows a key scrolls a list of which `page` rows are visible. Undefined for other keys. */
export function scrollStep({ name }: Key, page: number): number | undefined {
  const steps = { up: -1, down: 1, "ctrl-p": -1, "ctrl-n": 1, "wheel-up": -3, "wheel-down": 3 };
  return { ...steps, pgup: -page, pgdn: page, home: -Infinity, end: Infinity }[name];
}
