import { type CommandInfo, commandsLike } from "@gaia/bash-agent";
import { offeredCommands } from "../../commands/dispatch.ts";
import { FoldedPastes } from "../../input/folded-pastes.ts";
import type { Key } from "../../input/keys.ts";
import { ACCENT, cells, clip, MUTED, type Row } from "../paint/cells.ts";
import { Editor } from "./editor.ts";

/** The input line: an editor, with history and completion. */
export class Prompt {
  readonly #pastes = new FoldedPastes();
  readonly editor: Editor = new Editor(this.#pastes);
  /** Oldest first. */
  history: string[] = [];
  /** What is suggested after a `/`. */
  commands: readonly CommandInfo[] = offeredCommands([]);
  /** Set while the user browses the history: the entry that is shown, and the text that it replaced. */
  #recall: { index: number; draft: string } | undefined;
  /** Set after a Tab with several completions: the candidates, and which of them is in the editor. */
  #completion: { candidates: string[]; index: number; word: string } | undefined;

  /** The input as it would be sent, with its pastes whole. */
  get text(): string {
    return this.#pastes.unfold(this.editor.text);
  }

  remember(text: string): void {
    this.#recall = undefined;
    if (text.trim() !== "" && text !== this.history.at(-1)) this.history.push(text);
  }

  forget(text: string): void {
    this.#recall = undefined;
    this.history = this.history.filter((entry) => entry !== text);
  }

  /** Empties the editor, and returns what it held. */
  take(): string {
    const { text } = this;
    this.editor.set("");
    this.#recall = this.#completion = undefined;
    return text;
  }

  /** Returns whether the key was used. After an unused Tab, the caller looks up completions and calls `offer`. */
  press(key: Key): boolean {
    if (key.name === "tab" || key.name === "shift-tab") return this.#cycle(key.name === "tab" ? 1 : -1);
    const step = { up: -1, "ctrl-p": -1, down: 1, "ctrl-n": 1 }[key.name];
    if (step && !this.#completion && this.#commandsLike().length > 1)
      this.#completion = { candidates: this.#commandsLike(), index: -1, word: this.editor.text };
    if (step && this.#cycle(step)) return true;
    this.#completion = undefined;
    // Up and down skip a recalled entry of several lines in one step, unless the user has moved in it or edited it.
    const untouched = this.#recall && this.editor.beforeCursor === this.history[this.#recall.index];
    if (!(step && untouched) && this.editor.press(key)) return true;
    if (step) this.#goThroughHistory(step);
    return step !== undefined;
  }

  /** Completes `word`, which ends at the cursor, as far as the candidates agree. */
  offer(candidates: string[], word: string): void {
    const [first] = candidates;
    if (first === undefined) return;
    let shared = [...first];
    while (!candidates.every((each) => each.startsWith(shared.join("")))) shared = shared.slice(0, -1);
    const common = shared.join("").replace(/(?<!\\)\\$/, "");
    const completed = candidates.length === 1 || common.length > word.length ? common : word;
    this.editor.replaceBefore(word.length, completed);
    if (candidates.length > 1) this.#completion = { candidates, index: -1, word: completed };
  }

  /** What could be typed next: the candidates of a Tab, or the commands that begin like the input. */
  suggestions(width: number, height: number): Row[] {
    const { candidates, index } = this.#completion ?? { candidates: this.#commandsLike(), index: -1 };
    const commands = /^\/\S* ?$/.test(this.editor.text) ? this.commands : [];
    const room = candidates.length > height ? height - 1 : height;
    const top = Math.max(0, index - room + 1);
    const rows = candidates.slice(top, top + Math.max(0, room)).map((candidate, at) => {
      const command = commands.find(({ name }) => `/${name}` === candidate.trim());
      const label = command ? `/${command.name} ${command.argument ?? ""}`.padEnd(24) : candidate;
      const style = top + at === index ? { ...ACCENT, inverse: true } : ACCENT;
      return clip([...cells("  "), ...cells(label, style), ...cells(` ${command?.help ?? ""}`, MUTED)], width);
    });
    const others = candidates.length - rows.length;
    return others > 0 && height > 0 ? [...rows, cells(`  … ${others} more`, MUTED)] : rows;
  }

  #commandsLike(): string[] {
    const { text, beforeCursor } = this.editor;
    return this.#recall || text !== beforeCursor ? [] : commandsLike(text, this.commands);
  }

  #cycle(step: number): boolean {
    const completion = this.#completion;
    if (!completion) return false;
    const { length } = completion.candidates;
    completion.index = completion.index < 0 && step < 0 ? length - 1 : (completion.index + step + length) % length;
    const word = completion.candidates[completion.index] ?? "";
    this.editor.replaceBefore(completion.word.length, word);
    completion.word = word;
    return true;
  }

  #goThroughHistory(step: number): void {
    const { index, draft } = this.#recall ?? { index: this.history.length, draft: this.editor.text };
    const next = index + step;
    if (next < 0 || next > this.history.length) return;
    this.#recall = next < this.history.length ? { index: next, draft } : undefined;
    this.editor.set(this.history[next] ?? draft);
  }
}
