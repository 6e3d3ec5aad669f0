import type { FoldedPastes } from "../../input/folded-pastes.ts";
import type { Key } from "../../input/keys.ts";
import { cells, graphemes, PLAIN, type Row } from "../paint/cells.ts";
import { wrap } from "../paint/wrap.ts";

const MAX_UNDO = 100;
/** Only text within this distance of the cursor is scanned, so that a huge paste does not slow every key. */
const SCAN_LIMIT = 4000;

/** Text being typed, with readline's keys. */
export class Editor {
  #text = "";
  #cursor = 0;
  #killed = "";
  #last: "typed" | "killed" | undefined;
  readonly #undo: { text: string; cursor: number }[] = [];
  readonly #pastes: FoldedPastes | undefined;

  /** With `pastes`, a long paste becomes a label, which moves and deletes as one character. */
  constructor(pastes?: FoldedPastes) {
    this.#pastes = pastes;
  }

  get text(): string {
    return this.#text;
  }

  get beforeCursor(): string {
    return this.#text.slice(0, this.#cursor);
  }

  /** Replaces all text; undo brings the old back. */
  set(text: string): void {
    this.#replace(0, this.#text.length, text);
  }

  /** Replaces the last `length` code units before the cursor. */
  replaceBefore(length: number, text: string): void {
    this.#replace(this.#cursor - length, this.#cursor, text);
  }

  /** Handles a key, and returns whether it was used. `up` is not used on the first line, nor `down` on the last. */
  press({ name, text }: Key): boolean {
    const last = this.#last;
    this.#last = undefined;
    const at = this.#cursor;
    const target = this.#outsideLabel(this.#motion(name));
    const killTo = this.#outsideLabel(this.#motion(KILLS[name] ?? ""));
    if (target !== undefined) this.#cursor = target;
    else if (killTo !== undefined) {
      const [from, to] = [Math.min(at, killTo), Math.max(at, killTo)];
      const [gone, kept] = [this.#text.slice(from, to), last === "killed" ? this.#killed : ""];
      if (gone !== "") this.#killed = killTo < at ? gone + kept : kept + gone;
      this.#replace(from, to, "");
      this.#last = "killed";
    } else if (name === "text") {
      this.#replace(at, at, text, last === "typed" && text !== " ");
      this.#last = "typed";
    } else if (name === "paste") this.#replace(at, at, this.#pastes?.fold(text) ?? text);
    else if (name === "ctrl-y") this.#replace(at, at, this.#killed);
    else if (NEWLINES.includes(name)) this.#replace(at, at, "\n");
    else if (name === "backspace") this.#replace(this.#left(at), at, "");
    else if (name === "delete" || name === "ctrl-d") this.#replace(at, this.#right(at), "");
    else if (name === "ctrl-t") this.#transpose();
    else if (name === "ctrl-_") ({ text: this.#text, cursor: this.#cursor } = this.#undo.pop() ?? this.#state());
    else return false;
    return true;
  }

  /** Draws at most `height` rows, around the cursor. */
  view(prompt: Row, width: number, height: number, focused = true): Row[] {
    const at = this.#cursor;
    const above = this.#text.slice(Math.max(0, at - SCAN_LIMIT), at).split("\n");
    const [after = "", ...below] = this.#text.slice(at, at + SCAN_LIMIT).split("\n");
    const before = cells(above.pop() ?? "");
    const [under = cells(" ")[0], ...rest] = cells(after);
    const marked = under ? [{ ...under, style: { cursor: true } }] : [];
    const lines = [
      ...above.slice(-height).map((line) => cells(line)),
      [...before, ...marked, ...rest],
      ...below.slice(0, height).map((line) => cells(line)),
    ];
    const indent = cells(" ".repeat(prompt.length));
    const rows = lines.flatMap((line, index) => wrap(line, width, { first: index === 0 ? prompt : indent }));
    const cursorRow = rows.findIndex((row) => row.some((cell) => cell.style.cursor));
    const top = Math.max(0, Math.min(cursorRow - Math.floor(height / 2), rows.length - height));
    const shown = rows.slice(top, top + height);
    return focused
      ? shown
      : shown.map((row) => row.map((cell) => (cell.style.cursor ? { ...cell, style: PLAIN } : cell)));
  }

  #motion(name: string): number | undefined {
    const [text, at] = [this.#text, this.#cursor];
    const start = this.#lineStart(at);
    const end = this.#lineEnd(at);
    const back = (word: RegExp): number => {
      const reversed = [...text.slice(Math.max(0, at - SCAN_LIMIT), at)].reverse().join("");
      return at - (word.exec(reversed)?.[0].length ?? 0);
    };
    const column = (lineStart: number): number => {
      const wanted = graphemes(text.slice(start, at)).length;
      return (
        lineStart +
        graphemes(text.slice(lineStart, this.#lineEnd(lineStart)))
          .slice(0, wanted)
          .join("").length
      );
    };
    switch (ALIASES[name] ?? name) {
      case "left":
        return this.#left(at);
      case "right":
        return this.#right(at);
      case "home":
        return start;
      case "end":
        return end;
      case "to-end":
        return end === at ? this.#right(at) : end;
      case "alt-b":
        return back(WORD);
      case "alt-f":
        return at + (WORD.exec(text.slice(at, at + SCAN_LIMIT))?.[0].length ?? 0);
      case "to-space":
        return back(/^\s*\S*/);
      case "up":
        return start > 0 ? column(this.#lineStart(start - 1)) : undefined;
      case "down":
        return end < text.length ? column(end + 1) : undefined;
      default:
        return undefined;
    }
  }

  #lineStart(at: number): number {
    return at === 0 ? 0 : this.#text.lastIndexOf("\n", at - 1) + 1;
  }

  #lineEnd(at: number): number {
    const end = this.#text.indexOf("\n", at);
    return end < 0 ? this.#text.length : end;
  }

  /** If a move would end inside a paste's label, extends it to the far side of that label. */
  #outsideLabel(to: number | undefined): number | undefined {
    return to === undefined ? to : (this.#pastes?.labelAround(this.#text, to)?.[to < this.#cursor ? 0 : 1] ?? to);
  }

  #left(at: number): number {
    const label = this.#pastes?.labelAround(this.#text, at - 1);
    return label?.[0] ?? at - (graphemes(this.#text.slice(Math.max(0, at - 64), at)).at(-1)?.length ?? 0);
  }

  #right(at: number): number {
    const label = this.#pastes?.labelAround(this.#text, at + 1);
    return label?.[1] ?? at + (graphemes(this.#text.slice(at, at + 64))[0]?.length ?? 0);
  }

  #transpose(): void {
    const middle = this.#cursor === this.#lineEnd(this.#cursor) ? this.#left(this.#cursor) : this.#cursor;
    const [from, to] = [this.#left(middle), this.#right(middle)];
    this.#replace(from, to, this.#text.slice(middle, to) + this.#text.slice(from, middle));
  }

  #state(): { text: string; cursor: number } {
    return { text: this.#text, cursor: this.#cursor };
  }

  #replace(from: number, to: number, text: string, sameEdit = false): void {
    if (from === to && text === "") return;
    if (!sameEdit && this.#undo.push(this.#state()) > MAX_UNDO) this.#undo.shift();
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
    this.#cursor = from + text.length;
  }
}

const WORD = /^[^\p{L}\p{N}\p{M}]*[\p{L}\p{N}\p{M}]*/u;
const NEWLINES = ["ctrl-j", "alt-enter", "shift-enter", "ctrl-enter"];
const ALIASES: Partial<Record<string, string>> = {
  "ctrl-a": "home",
  "ctrl-e": "end",
  "ctrl-b": "left",
  "ctrl-f": "right",
  "ctrl-p": "up",
  "ctrl-n": "down",
  "ctrl-left": "alt-b",
  "alt-left": "alt-b",
  "ctrl-right": "alt-f",
  "alt-right": "alt-f",
};
/** Each of these keys cuts the text between the cursor and where the named motion would move it. */
const KILLS: Partial<Record<string, string>> = {
  "ctrl-u": "home",
  "ctrl-k": "to-end",
  "ctrl-w": "to-space",
  "alt-backspace": "alt-b",
  "alt-d": "alt-f",
};
