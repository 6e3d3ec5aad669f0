import { oneLine } from "@gaia/core";
import type { Key } from "../../input/keys.ts";
import { Editor } from "../input/editor.ts";
import { ACCENT, cells, fit, MUTED, type Row } from "../paint/cells.ts";
import { BOX_COLUMNS, box, type Dialog, scrollStep } from "./dialog.ts";

const MAX_ROWS = 12;

/** A list to pick from, which typing narrows. */
export class Picker implements Dialog {
  readonly guardMs = 100;
  readonly #title: string;
  readonly #choices: readonly string[];
  readonly #pick: (index: number | undefined) => void;
  readonly #filter = new Editor();
  #matches: number[];
  #selected = 0;
  #top = 0;

  constructor(title: string, choices: readonly string[], pick: (index: number | undefined) => void) {
    this.#title = title;
    this.#choices = choices;
    this.#pick = pick;
    this.#matches = [...choices.keys()];
  }

  view(width: number, height: number, ready: boolean): Row[] {
    const inner = width - BOX_COLUMNS;
    const page = Math.max(1, Math.min(MAX_ROWS, height - 3, this.#choices.length));
    this.#top = Math.max(Math.min(this.#top, this.#selected), this.#selected - page + 1);
    const rows = Array.from({ length: page }, (_, offset): Row => {
      const at = this.#top + offset;
      const choice = this.#choices[this.#matches[at] ?? -1];
      if (choice === undefined) return cells(at === 0 ? "  Nothing matches." : "", MUTED);
      const text = oneLine(choice, 400);
      return at === this.#selected ? fit(cells(`› ${text}`, { ...ACCENT, bold: true }), inner) : cells(`  ${text}`);
    });
    const filter = this.#filter.view(cells("Filter: ", MUTED), inner, 1, ready);
    const place = `${Math.min(this.#selected + 1, this.#matches.length)}/${this.#matches.length}`;
    const note = `${place} · ↑↓ move · enter picks · esc closes`;
    return box(this.#title, [...rows, ...filter], width, ready ? ACCENT : MUTED, note).slice(0, height);
  }

  press(key: Key, ready: boolean): boolean {
    const step = key.name === "ctrl-r" ? 1 : scrollStep(key, MAX_ROWS);
    if (step !== undefined) this.#selected = Math.max(0, Math.min(this.#matches.length - 1, this.#selected + step));
    else if (!ready) return false;
    else if (key.name === "esc") this.#pick(undefined);
    else if (key.name === "enter" && this.#matches.length > 0) this.#pick(this.#matches[this.#selected]);
    else if (this.#filter.press(key)) {
      const words = this.#filter.text.toLowerCase().split(/\s+/);
      const matches = (choice: string): boolean => words.every((word) => choice.includes(word));
      this.#matches = this.#choices.flatMap((choice, index) => (matches(choice.toLowerCase()) ? [index] : []));
      this.#selected = 0;
    }
    return true;
  }
}
