import type { Dialog } from "./dialog.ts";

/** Someone who is in the middle of a sentence must pause this long before a key can be an answer. */
const TYPING_PAUSE_MS = 1000;

/** Holds the open dialog, and decides from when on keys are meant for it. */
export class DialogHost {
  /** Whether keys answer the dialog. Until then they go on into the input line. */
  ready = false;
  readonly #open: { dialog: Dialog; dismiss(): void }[] = [];
  readonly #changed: () => void;
  #typedAt = Number.NEGATIVE_INFINITY;
  #guard: NodeJS.Timeout | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get current(): Dialog | undefined {
    return this.#open.at(-1)?.dialog;
  }

  /** Opens a dialog and gives its answer, or `unanswered` if it is dismissed or the signal aborts. */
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
        this.holdOff();
        resolve(value);
      };
      const opened = { dialog: make(answer), dismiss: (): void => answer(unanswered) };
      signal?.addEventListener("abort", opened.dismiss);
      this.#open.push(opened);
      this.holdOff();
    });
  }

  dismiss(): void {
    this.#open.at(-1)?.dismiss();
  }

  /** A key went into the input line, which is now empty or not. */
  typed(midSentence: boolean): void {
    this.#typedAt = midSentence ? performance.now() : Number.NEGATIVE_INFINITY;
    this.holdOff();
  }

  /** Starts the wait anew, from the next time that the screen is drawn. */
  holdOff(): void {
    clearTimeout(this.#guard);
    this.#guard = undefined;
    this.ready = false;
    this.#changed();
  }

  /** The screen has been drawn. */
  drawn(): void {
    const dialog = this.current;
    if (!dialog || this.#guard) return;
    const arm = (): void => {
      if (this.#guard !== guard) return;
      this.ready = true;
      this.#changed();
    };
    const wait = Math.max(dialog.guardMs, this.#typedAt + TYPING_PAUSE_MS - performance.now());
    // Timers run before input is read: the extra turn takes in what was typed while the process was busy.
    const guard = setTimeout(() => setImmediate(arm), wait);
    this.#guard = guard;
  }
}
