import type { Key } from "../../input/keys.ts";
import { BOLD, cells, clip, fit, MUTED, PLAIN, type Row, repeat, type Style, widthOf } from "../paint/cells.ts";

/** What a letter does in a dialog. */
export interface Choice {
  action: string;
  /** Enter must follow the letter. For other choices, a pause does too. */
  needsEnter?: boolean;
  choose(): void;
}

/** A question in a box, which takes the place of the input line. */
export interface Dialog {
  /** How long it must have been in sight before a key can answer it. */
  readonly guardMs: number;
  /** At most `height` rows. `ready` says whether keys answer it yet. */
  view(width: number, height: number, ready: boolean): Row[];
  /** Whether it had a use for the key. Until it is `ready`, it only scrolls. */
  press(key: Key, ready: boolean): boolean;
  /** The choice that a letter stands for just now. The host makes it, once it is clear that no sentence has begun. */
  choice?(letter: string): Choice | undefined;
}

/** The columns that a box takes from its content. */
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

/** Keys and what they do, on as many rows as they need. They are grey while they would not answer. */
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

/** How far a key moves in a list of which `page` rows are in sight. */
export function scrollStep({ name }: Key, page: number): number | undefined {
  const steps = { up: -1, down: 1, "ctrl-p": -1, "ctrl-n": 1, "wheel-up": -3, "wheel-down": 3 };
  return { ...steps, pgup: -page, pgdn: page, home: -Infinity, end: Infinity }[name];
}
