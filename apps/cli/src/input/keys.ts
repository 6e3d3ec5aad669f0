import { PasteReader } from "./paste-reader.ts";
import { setTimeoutAfterInput } from "./timing.ts";

/** A key such as `enter`, `ctrl-a` or `alt-left`; or `text` or `paste`, which carry text. */
export interface Key {
  name: string;
  text: string;
}

const SEQUENCE = /^\x1b(\x1b)?(?:\[([0-?]*)[ -/]*([@-~])|O([@-~]))/;
const UNFINISHED = /^\x1b{1,2}(?:\[[0-?]*[ -/]*|O)?$/;
const LETTERS: Partial<Record<string, string>> = { A: "up", B: "down", C: "right", D: "left", H: "home", F: "end" };
const NUMBERS: Partial<Record<string, string>> = {
  1: "home",
  3: "delete",
  4: "end",
  5: "pgup",
  6: "pgdn",
  7: "home",
  8: "end",
};
const CONTROLS: Partial<Record<string, string>> = {
  "\r": "enter",
  "\t": "tab",
  "\x7f": "backspace",
  "\b": "backspace",
  "\x1b": "esc",
};

/** Reads keys and pastes from a terminal's input. A paste arrives as one key, named `paste`. */
export class KeyReader {
  readonly #onKey: (key: Key) => void;
  readonly #decoder = new KeyDecoder();
  readonly #pastes: PasteReader;
  #cancelFlush = (): void => {};

  constructor(onKey: (key: Key) => void, onPasteTooLong: () => void = () => {}) {
    this.#onKey = onKey;
    this.#pastes = new PasteReader({
      keys: (input) => this.feedTyped(input),
      paste: (text) => this.#emit([...this.#decoder.flush(), { name: "paste", text }]),
      refused: onPasteTooLong,
    });
  }

  /** Whether input has arrived that has not been passed on yet. */
  get holding(): boolean {
    return this.#pastes.holding;
  }

  feed(input: string): void {
    this.#pastes.feed(input);
  }

  /** Takes input that is known not to be a paste. */
  feedTyped(input: string): void {
    this.#cancelFlush();
    this.#emit(this.#decoder.feed(input));
    const wait = this.#decoder.timeoutMs;
    if (wait === undefined) return;
    this.#cancelFlush = setTimeoutAfterInput(() => {
      if (!this.holding) this.#emit(this.#decoder.flush());
    }, wait);
  }

  #emit(keys: readonly Key[]): void {
    for (const key of keys) this.#onKey(key);
  }
}

/** Turns a terminal's input into keys, however it is cut into reads. blessed's own decoder loses emoji. */
export class KeyDecoder {
  #held = "";

  /**
   * How long to wait for the rest of an incomplete escape sequence before calling `flush`. Undefined if there is none.
   */
  get timeoutMs(): number | undefined {
    if (this.#held === "") return undefined;
    return this.#held.endsWith("\x1b") ? 40 : 500;
  }

  feed(input: string): Key[] {
    const keys: Key[] = [];
    let rest = this.#held + input;
    while (rest !== "" && !UNFINISHED.test(rest)) {
      const [key, length] = firstKey(rest);
      if (key.name !== "") keys.push(key);
      rest = rest.slice(length);
    }
    this.#held = rest;
    return keys;
  }

  /** Gives up on an incomplete sequence. A lone escape character was the esc key. */
  flush(): Key[] {
    const held = this.#held;
    this.#held = "";
    return /^\x1b+$/.test(held) ? [...held].map(() => ({ name: "esc", text: "" })) : [];
  }
}

function firstKey(input: string): [Key, number] {
  const text = /^[^\x00-\x1f\x7f]+/.exec(input)?.[0];
  if (text) return [{ name: "text", text }, text.length];
  const named = (name: string, length: number): [Key, number] => [{ name, text: "" }, length];
  // This is the X10 mouse report of older terminals, in which three more bytes follow.
  if (input.startsWith("\x1b[M")) return named({ "`": "wheel-up", a: "wheel-down" }[input.charAt(3)] ?? "", 6);
  const sequence = SEQUENCE.exec(input);
  if (sequence) {
    const [whole, alt, parameters = "", final, short] = sequence;
    const name = sequenceName(parameters, final ?? short ?? "");
    return named(alt && name ? `alt-${name}` : name, whole.length);
  }
  const [first = "", second = ""] = input.slice(0, 3);
  if (first !== "\x1b" || !/^[\r\x7f\b -~]$/.test(second)) return named(characterName(first), 1);
  return named(`alt-${characterName(second)}`, 2);
}

function characterName(character: string): string {
  const code = character.charCodeAt(0);
  return CONTROLS[character] ?? (code < 0x20 ? `ctrl-${String.fromCharCode(code + 0x40).toLowerCase()}` : character);
}

function sequenceName(parameters: string, final: string): string {
  const [first = "", second = "1", third] = parameters.split(";");
  if (first.startsWith("<")) return { "<64": "wheel-up", "<65": "wheel-down" }[first] ?? "";
  if (final === "Z") return "shift-tab";
  const code = final === "u" ? first : first === "27" ? third : undefined;
  const name =
    code === undefined ? (final === "~" ? NUMBERS[first] : LETTERS[final]) : characterName(String.fromCharCode(+code));
  const held = Number(second) - 1;
  return name ? `${held & 4 ? "ctrl-" : ""}${held & 2 ? "alt-" : ""}${held & 1 ? "shift-" : ""}${name}` : "";
}
