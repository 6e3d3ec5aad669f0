import { hostname } from "node:os";
import { oneLine, type TerminalAnswer, type TerminalQuestion } from "@gaia/core";
import type { Key } from "../input/keys.ts";

/** A terminal drops the part of a line that is beyond 4095 bytes. */
const MAX_ANSWER_BYTES = 4000;
/** When a command stops waiting, a user who is still typing keeps the keyboard until they pause for this long. */
const GRACE_MS = 5000;

export const WITHDRAWN = "The command has stopped waiting, so your answer is not sent.";

/** Says who is asking, and where. */
export function describeAsker({ target }: TerminalQuestion): string {
  return `A command on ${oneLine(target ?? `this machine (${hostname()})`, 100)} asks`;
}

/** The signals that can end a question before it is answered. */
export interface QuestionSignals {
  /** Aborted when the command stops waiting for input. */
  withdrawn: AbortSignal;
  /** Aborted when the turn ends, as on quitting. A half-typed answer is then not waited for. */
  cancelled: AbortSignal | undefined;
}

/** The answer that is being typed for a command. It has no history or completion, so a password is never stored. */
export class AnswerLine {
  /** Why the last key was rejected, if the user should be told. */
  problem: string | undefined;
  readonly #masked: boolean;
  readonly #withdrawn: AbortSignal;
  readonly #cancelled: AbortSignal | undefined;
  readonly #onEnd: (answer: TerminalAnswer | undefined) => void;
  #text = "";
  #graceTimer: NodeJS.Timeout | undefined;
  #ended = false;

  /** `withdrawn` must not have aborted yet. */
  constructor(
    masked: boolean,
    { withdrawn, cancelled }: QuestionSignals,
    onEnd: (answer: TerminalAnswer | undefined) => void,
  ) {
    this.#masked = masked;
    this.#withdrawn = withdrawn;
    this.#cancelled = cancelled;
    this.#onEnd = onEnd;
    cancelled?.addEventListener("abort", this.#giveUp);
    withdrawn.addEventListener("abort", this.#onWithdrawn);
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** The answer as it appears on the screen. */
  get shown(): string {
    return this.#masked ? "*".repeat([...this.#text].length) : this.#text;
  }

  press({ name, text }: Key): void {
    if (this.#ended) return;
    this.problem = undefined;
    this.#graceTimer?.refresh();
    if (name === "enter" || name === "ctrl-j") this.end({ kind: "line", text: this.#text });
    else if (name === "esc" || name === "ctrl-c") this.end({ kind: "refused" });
    else if (name === "ctrl-d" && this.#text === "") this.end({ kind: "end" });
    else if (name === "backspace") this.#text = this.#text.replace(/.$/u, "");
    else if (name === "ctrl-w") this.#text = this.#text.replace(/\S*\s*$/, "");
    else if (name === "ctrl-u") this.#text = "";
    else this.#insert(text.replace(/\n+$/, ""));
  }

  end(answer: TerminalAnswer | undefined): void {
    if (this.#ended) return;
    this.#ended = true;
    clearTimeout(this.#graceTimer);
    this.#withdrawn.removeEventListener("abort", this.#onWithdrawn);
    this.#cancelled?.removeEventListener("abort", this.#giveUp);
    this.#onEnd(this.#withdrawn.aborted ? undefined : answer);
  }

  #insert(text: string): void {
    if (/\p{Cc}/u.test(text)) this.problem = "An answer must be one line of plain text, so the paste was not used.";
    else if (Buffer.byteLength(this.#text + text) > MAX_ANSWER_BYTES)
      this.problem = `An answer can have at most ${MAX_ANSWER_BYTES} bytes, so the text was not added.`;
    else this.#text += text;
  }

  readonly #giveUp = (): void => this.end(undefined);

  /** The rest of a half-typed password must not land in the input line, and from there go to the model. */
  readonly #onWithdrawn = (): void => {
    if (this.#text === "") this.end(undefined);
    else this.#graceTimer = setTimeout(this.#giveUp, GRACE_MS);
  };
}
