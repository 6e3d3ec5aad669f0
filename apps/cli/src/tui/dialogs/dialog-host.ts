import type { Key } from "../../input/keys.ts";
import { setTimeoutAfterInput, TYPING_PAUSE_MS } from "../../input/timing.ts";
import type { Choice, Dialog } from "./dialog.ts";

/** A letter counts as an answer if no key follows it for this long. Otherwise it was the start of a message. */
const LONE_LETTER_MS = 800;
const RECHECK_MS = 20;

/** What the dialogs need of the screen around them. */
export interface DialogScreen {
  changed(): void;
  /** Whether input has come that is still on its way to `press`. */
  reading(): boolean;
  /** The input line, up to the cursor. */
  draft(): string;
  /** Adds a letter to the input line, once it has turned out not to be an answer. */
  type(key: Key): void;
}

/** Holds the open dialog, and decides when keys start to go to it. That keeps typing from answering it by accident. */
export class DialogHost {
  /** Whether keys answer the dialog. Until then they go on into the input line. */
  ready = false;
  readonly #open: { dialog: Dialog; dismiss(): void }[] = [];
  readonly #screen: DialogScreen;
  /** A letter that may be an answer, and whether a pause has followed it. */
  #held: { key: Key; choice: Choice; alone: boolean } | undefined;
  #typedAt = Number.NEGATIVE_INFINITY;
  #guard: object | undefined;

  constructor(screen: DialogScreen) {
    this.#screen = screen;
  }

  get current(): Dialog | undefined {
    return this.#open.at(-1)?.dialog;
  }

  /** What the letter that was just typed is about to do. */
  get hint(): string | undefined {
    if (!this.#held) return undefined;
    const { action, needsEnter } = this.#held.choice;
    return `${needsEnter ? `Press enter for "${action}"` : `Choosing "${action}" in a moment`}. Backspace cancels.`;
  }

  /** Opens a dialog and returns its answer, or `unanswered` if it is dismissed or the signal aborts. */
  ask<Answer>(
    make: (answer: (value: Answer) => void) => Dialog,
    unanswered: Answer,
    signal?: AbortSignal,
  ): Promise<Answer> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve(unanswered);
      const answer = (value: Answer): void => {
        signal?.removeEventListener("abort", opened.dismiss);
        this.#open.splice(this.#open.indexOf(opened), 1);
        this.#held = undefined;
        this.restartGuard();
        resolve(value);
      };
      const opened = { dialog: make(answer), dismiss: (): void => answer(unanswered) };
      signal?.addEventListener("abort", opened.dismiss);
      this.#open.push(opened);
      this.restartGuard();
    });
  }

  dismiss(): void {
    this.#open.at(-1)?.dismiss();
  }

  /** Returns whether the open dialog used the key. */
  press(key: Key): boolean {
    const held = this.#held;
    if (held) {
      // With text in the input line, a letter and a quick Enter may be the end of a message, so they do not answer.
      const confirms = key.name === "enter" && (held.alone || this.#screen.draft() === "");
      if (confirms || key.name === "backspace" || key.name === "esc") this.#held = undefined;
      if (confirms) held.choice.choose();
      if (confirms || key.name === "backspace") return true;
      this.#release();
    }
    const choice = this.ready && key.name === "text" ? this.current?.choice?.(key.text.toLowerCase()) : undefined;
    if (!choice) return this.current?.press(key, this.ready) ?? false;
    this.#hold(key, choice);
    return true;
  }

  /** Called when a key has changed the input line. `midSentence` is true if the line now has text. */
  typed(midSentence: boolean): void {
    this.#typedAt = midSentence ? performance.now() : Number.NEGATIVE_INFINITY;
    this.restartGuard();
  }

  /** Makes the dialog ignore answers again. Its guard time restarts at the next redraw. */
  restartGuard(): void {
    this.#release();
    this.#guard = undefined;
    this.ready = false;
    this.#screen.changed();
  }

  /** Called after each redraw. Starts the guard time of a dialog that has just become visible. */
  drawn(): void {
    const dialog = this.current;
    if (!dialog || this.#guard) return;
    const guard = {};
    this.#guard = guard;
    this.#afterQuiet(Math.max(dialog.guardMs, this.#typedAt + TYPING_PAUSE_MS - performance.now()), () => {
      if (this.#guard !== guard) return;
      this.ready = true;
      this.#screen.changed();
    });
  }

  #hold(key: Key, choice: Choice): void {
    const held = { key, choice, alone: false };
    this.#held = held;
    this.#afterQuiet(LONE_LETTER_MS, () => {
      held.alone = true;
      if (this.#held !== held || choice.needsEnter) return;
      this.#held = undefined;
      choice.choose();
      this.#screen.changed();
    });
  }

  #release(): void {
    const key = this.#held?.key;
    this.#held = undefined;
    if (key) this.#screen.type(key);
  }

  /** Calls `act` after the given time, or later if input is still on its way to `press`. */
  #afterQuiet(milliseconds: number, act: () => void): void {
    setTimeoutAfterInput(() => (this.#screen.reading() ? this.#afterQuiet(RECHECK_MS, act) : act()), milliseconds);
  }
}
