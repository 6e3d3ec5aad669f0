import { EventEmitter } from "node:events";
import type { Colour, Row, Style } from "../paint/cells.ts";

export const LIBRARIES = ["neo-blessed", "blessed"] as const;
export type Library = (typeof LIBRARIES)[number];

export interface Size {
  width: number;
  height: number;
}

/** A full screen that sends only what has changed. */
export interface Surface {
  /** Switches to the alternate screen, blank. */
  enter(): void;
  leave(): void;
  /** Forgets what the terminal shows, so that the next frame is sent whole. */
  invalidate(): void;
  draw(rows: readonly Row[], size: Size): void;
}

export interface SurfaceOptions {
  library: Library;
  write(text: string): void;
  colour: boolean;
  /** Whether to receive mouse wheel events. The user must then hold shift to select text. */
  mouse: boolean;
}

type BlessedLine = [attributes: number, character: string][] & { dirty: boolean };

/** The part of blessed's screen that we use. */
interface BlessedScreen {
  lines: BlessedLine[];
  /** What the terminal shows. */
  olines: BlessedLine[];
  program: Record<"flush" | "showCursor" | "hideCursor" | "eraseInLine", () => void> & {
    cols: number;
    rows: number;
    cup(row: number, column: number): void;
  };
  enter(): void;
  leave(): void;
  alloc(): void;
  draw(from: number, to: number): void;
}

/** The terminal's own colours, except for two mid-tones that stay readable on both dark and light backgrounds. */
const PALETTE: Record<Colour, number> = { red: 1, green: 2, magenta: 5, cyan: 6, amber: 172, muted: 244 };
const DEFAULT_COLOUR = 0x1ff;
const BLANK_ATTRIBUTES = (DEFAULT_COLOUR << 9) | DEFAULT_COLOUR;

/**
 * Opens the screen. This is the only code that uses blessed. Rows go straight into its cell buffer, because its boxes
 * parse tags, measure emoji wrongly and get slower as their content grows.
 */
export async function openSurface({ library, write, colour, mouse }: SurfaceOptions): Promise<Surface> {
  const [{ default: Screen }, { default: Tput }] = await (library === "blessed"
    ? Promise.all([import("blessed/lib/widgets/screen.js"), import("blessed/lib/tput.js")])
    : Promise.all([import("neo-blessed/lib/widgets/screen.js"), import("neo-blessed/lib/tput.js")]));
  // blessed cannot read today's terminfo files.
  Tput.prototype.readTerminfo = () => terminfo(mouse);
  let pending = "";
  const collect = (text: string): void => {
    pending += text;
  };
  const output = Object.assign(new EventEmitter(), { writable: true, isTTY: true, write: collect });
  const screen: BlessedScreen = new Screen({ input: new EventEmitter(), output, forceUnicode: true });
  const { program } = screen;
  const flushed = (): string => {
    program.flush();
    const text = pending;
    pending = "";
    return text;
  };
  // blessed switches to the alternate screen in its constructor. That output is discarded, because we switch later.
  screen.leave();
  flushed();

  let stale = true;
  return {
    enter: () => {
      screen.enter();
      write(flushed());
      stale = true;
    },
    leave: () => {
      screen.leave();
      write(flushed());
    },
    invalidate: () => {
      stale = true;
    },
    draw: (rows, { width, height }) => {
      if (stale || program.cols !== width || program.rows !== height) {
        Object.assign(program, { cols: width, rows: height });
        screen.alloc();
        stale = false;
      }
      program.hideCursor();
      let cursor: [number, number] | undefined;
      for (let y = 0; y < height; y++) {
        const x = fillLine(screen, y, rows[y] ?? [], colour);
        if (x !== undefined) cursor = [y, x];
      }
      screen.draw(0, height - 1);
      if (cursor) {
        program.cup(...cursor);
        program.showCursor();
      }
      // Synchronized output: terminals that support it show the whole frame at once, and the others ignore it.
      write(`\x1b[?2026h${flushed()}\x1b[?2026l`);
    },
  };
}

/** Copies a row into blessed's buffer. Returns the cursor's column, if the cursor is in this row. */
function fillLine(screen: BlessedScreen, y: number, row: Row, colour: boolean): number | undefined {
  const [line, shown] = [screen.lines[y], screen.olines[y]];
  if (!line || !shown) return undefined;
  let cursor: number | undefined;
  let x = 0;
  const put = (attributes: number, text: string): void => {
    const old = line[x];
    if (old?.[0] !== attributes || old[1] !== text) {
      line[x] = [attributes, text];
      line.dirty = true;
    }
    x++;
  };
  for (const { text, width, style } of row) {
    if (x + width > line.length) break;
    if (style.cursor) cursor = x;
    put(attributesOf(style, colour), text);
    if (width === 2) put(BLANK_ATTRIBUTES, "");
  }
  while (x < line.length) put(BLANK_ATTRIBUTES, " ");

  // Terminals disagree on the width of emoji, so a row with wide characters is erased first. The second half of each
  // wide character is marked as unchanged, which makes blessed position the next character by its column.
  const isWide = ([, text]: [number, string]): boolean => text === "";
  if (line.dirty && (line.some(isWide) || shown.some(isWide))) {
    screen.program.cup(y, 0);
    screen.program.eraseInLine();
    for (const [at, cell] of line.entries()) shown[at] = [BLANK_ATTRIBUTES, isWide(cell) ? "" : " "];
  }
  return cursor;
}

function attributesOf({ colour, bold, underline, inverse }: Style, coloured: boolean): number {
  const flags = (bold ? 1 : 0) | (underline ? 2 : 0) | (inverse ? 8 : 0);
  return (flags << 18) | ((coloured && colour ? PALETTE[colour] : DEFAULT_COLOUR) << 9) | DEFAULT_COLOUR;
}

/** The capabilities that every xterm-like terminal has. Relative moves are left out, so blessed uses absolute ones. */
function terminfo(mouse: boolean): object {
  const modes = [1049, 2004, ...(mouse ? [1000, 1006] : [])];
  return {
    name: "xterm-256color",
    names: ["xterm-256color"],
    bools: {},
    numbers: { max_colors: 256, U8: 1 },
    strings: {
      enter_ca_mode: `${modes.map((mode) => `\x1b[?${mode}h`).join("")}\x1b[?7l`,
      exit_ca_mode: `\x1b[?7h${modes
        .map((mode) => `\x1b[?${mode}l`)
        .reverse()
        .join("")}`,
      clear_screen: "\x1b[H\x1b[2J",
      clr_eol: "\x1b[K",
      cursor_address: "\x1b[%i%p1%d;%p2%dH",
      cursor_invisible: "\x1b[?25l",
      cursor_normal: "\x1b[?25h",
    },
  };
}
