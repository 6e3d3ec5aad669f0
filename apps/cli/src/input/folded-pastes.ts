import { counted } from "@gaia/core";

const MAX_LINES = 10;
const MAX_LENGTH = 1000;
const LABEL = /\[Pasted text #\d+, \d+ (?:line|character)s?\]/g;
/** If a paste would run as a command, its start stays visible in front of the label. */
const COMMAND_START = /^\s*[/!].{0,40}/u;

/** Replaces long pastes with short labels while a message is being typed. */
export class FoldedPastes {
  readonly #pastes = new Map<string, string>();

  /** What to put into the input for a paste: the text itself, or a label if it is long. */
  fold(text: string): string {
    const lines = text.replace(/\n$/, "").split("\n").length;
    if (lines <= MAX_LINES && text.length <= MAX_LENGTH) return text;
    const start = COMMAND_START.exec(text)?.[0] ?? "";
    const size = lines > 1 ? counted(lines, "line") : counted(text.length, "character");
    const label = `[Pasted text #${this.#pastes.size + 1}, ${size}]`;
    this.#pastes.set(label, text.slice(start.length));
    return start + label;
  }

  /** The input with each paste in place of its label. */
  unfold(input: string): string {
    return input.replace(LABEL, (label) => this.#pastes.get(label) ?? label);
  }

  /** The start and end of the label that contains the position `at`, if there is one. */
  labelAround(input: string, at: number): [start: number, end: number] | undefined {
    const start = input.lastIndexOf("[", at - 1);
    const end = start < 0 || start >= at ? 0 : input.indexOf("]", start) + 1;
    return at < end && this.#pastes.has(input.slice(start, end)) ? [start, end] : undefined;
  }
}
