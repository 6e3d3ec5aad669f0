import { MAX_MESSAGE_BYTES } from "./limit.ts";
import { setTimeoutAfterInput } from "./timing.ts";

const START = "\x1b[200~";
const END = "\x1b[201~";
/** Nobody types the next key this soon after Enter. */
const AFTER_ENTER_MS = 25;
/** The longest gap between two parts of a paste that the terminal does not mark. */
const UNMARKED_GAP_MS = 150;
/** The longest gap between two parts of a bracketed paste. */
const MARKED_GAP_MS = 3000;
/** How long to wait for the rest of a start mark that was cut between two reads. */
const PARTIAL_MARK_MS = 500;
/** Nobody types this much in one read, so it may be the start of a paste whose first line has not ended yet. */
const LONG_READ = 256;
const KEY_CODES = /\x1b(?:\[M.{3}|\[[0-?]*[ -/]*[@-~]|O.|.)|\p{Cc}/gsu;

export interface PasteListener {
  /** What was typed, still to be decoded. */
  keys(input: string): void;
  /** A whole paste, with LF line ends. */
  paste(text: string): void;
  /** Called when a paste exceeds the size limit. All of it is dropped. */
  refused(): void;
}

/**
 * Tells pastes from typing. Most terminals mark the start and end of a paste (bracketed paste). In the others, text
 * that follows a line end without a pause counts as a paste. One line with its Enter counts as typed.
 */
export class PasteReader {
  readonly #listener: PasteListener;
  #held = "";
  #marked = false;
  #dropping = false;
  #cancelTimer: (() => void) | undefined;

  constructor(listener: PasteListener) {
    this.#listener = listener;
  }

  /** Whether input has come that is not passed on yet. */
  get holding(): boolean {
    return this.#cancelTimer !== undefined;
  }

  feed(input: string): void {
    this.#stopTimer();
    this.#held += input;
    for (;;) {
      const mark = this.#marked ? END : START;
      const at = this.#held.indexOf(mark);
      if (at < 0) break;
      const before = this.#held.slice(0, at);
      this.#held = this.#held.slice(at + mark.length);
      this.#emit(before);
      this.#marked = !this.#marked;
    }
    if (this.#overLimit(this.#held)) this.#held = this.#held.slice(-END.length);

    const wait = this.#waitMs();
    if (wait === 0) {
      this.#flush();
      return;
    }
    this.#cancelTimer = setTimeoutAfterInput(() => this.#flush(), wait);
  }

  #waitMs(): number {
    const held = this.#held;
    if (this.#marked) return MARKED_GAP_MS;
    if (/\x1b\[(20{0,2})?$/.test(held.slice(-START.length))) return PARTIAL_MARK_MS;
    if (this.#dropping || hasSeveralLines(held)) return UNMARKED_GAP_MS;
    return held.length >= LONG_READ || /[\r\n]|\x1b$/.test(held) ? AFTER_ENTER_MS : 0;
  }

  #flush(): void {
    this.#stopTimer();
    const held = this.#held;
    this.#held = "";
    this.#emit(held);
    this.#marked = false;
  }

  #emit(text: string): void {
    if (this.#overLimit(text)) this.#dropping = false;
    else if (this.#marked || hasSeveralLines(text)) this.#listener.paste(text.replace(/\r\n?/g, "\n"));
    else if (text !== "") this.#listener.keys(text.replace("\r\n", "\r"));
  }

  #overLimit(text: string): boolean {
    if (this.#dropping) return true;
    this.#dropping = Buffer.byteLength(text) > MAX_MESSAGE_BYTES;
    if (this.#dropping) this.#listener.refused();
    return this.#dropping;
  }

  #stopTimer(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
  }
}

/** Whether the input has several lines of text. Alt-enter does not end a line, and a key such as ctrl-c is not text. */
function hasSeveralLines(input: string): boolean {
  const end = /(?<!\x1b)(\r\n?|\n)/.exec(input);
  if (!end) return false;
  if (input.length >= LONG_READ && end.index + end[0].length < input.length) return true;
  const rest = input.slice(end.index + end[0].length);
  const hasText = (part: string): boolean => part.replace(KEY_CODES, "") !== "";
  return hasText(rest) || (/[\r\n]/.test(rest) && hasText(input));
}
