import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import type { ReadStream } from "node:tty";
import { oneLine } from "@gaia/core";
import { FoldedPastes } from "../input/folded-pastes.ts";
import { InputQueue } from "../input/input-queue.ts";
import { tooLong } from "../input/limit.ts";
import { PasteReader } from "../input/paste-reader.ts";
import { TYPING_PAUSE_MS } from "../input/timing.ts";
import { type EditorListener, type LineEditor, plainEditor, readlineEditor } from "./line-editor.ts";
import type { LineInput } from "./line-input.ts";

/** In line mode, a terminal silently drops the part of a line that is beyond this. */
const TERMINAL_LINE_BYTES = 4095;

export interface TypedLinesOptions {
  complete?: (line: string) => Promise<[string[], string]>;
  /** Called for ctrl-c, which sends no signal in raw mode. The default raises SIGINT. */
  onInterrupt?: () => void;
  /** Earlier input, oldest first. */
  history?: readonly string[];
  /** Lets the user work on the line in their editor, and returns what they saved. */
  edit?: (draft: string) => Promise<string>;
  /** Returns a command for ctrl-d to enter instead of ending the input, or undefined to end it. */
  commandForEnd?: () => string | undefined;
}

/** Reads lines from a terminal. Lines that are typed ahead are queued, and a paste counts as one line. */
export class TypedLines implements LineInput {
  readonly interactive = true;
  /** The lines that were entered while none was being asked for. */
  readonly queue: InputQueue = new InputQueue();
  readonly #folded = new FoldedPastes();
  readonly #keyboard: ReadStream;
  /** Whether readline edits the line. If not, the terminal stays in line mode and edits it. */
  readonly #editing = process.stderr.isTTY && process.env.TERM !== "dumb";
  readonly #editor: LineEditor;
  readonly #pastes: PasteReader;
  /** The lines that were entered at the open question. */
  readonly #answers: string[] = [];
  /** The lines of a paste that wait for Enter. */
  readonly #pasted: string[] = [];
  #prompt = "";
  #typedAt = 0;
  #pasting = false;
  #answering = false;
  #awaitingPause = false;
  #closed = false;
  #wake = (): void => {};

  constructor(keyboard: ReadStream, { complete, onInterrupt, history, edit, commandForEnd }: TypedLinesOptions = {}) {
    this.#keyboard = keyboard;
    const listener: EditorListener = {
      line: (line) => this.#onLine(line),
      addsToHistory: () => !this.#answering && !this.#pasting,
      complete: async (line) => complete?.(line) ?? [[], line],
      interrupt: onInterrupt ?? (() => process.emit("SIGINT", "SIGINT")),
      stopProcess: () => this.#stopProcess(),
      openEditor: () => void (edit && this.#editLine(edit)),
      mayEnd: () => {
        const command = this.#answering ? undefined : commandForEnd?.();
        if (command !== undefined) this.#editor.insert(`${command}\n`);
        return command === undefined;
      },
      closed: this.#release,
    };
    this.#editor = this.#editing ? readlineEditor(listener, history) : plainEditor(listener);
    this.#pastes = new PasteReader({
      keys: (keys) => this.#deliver(keys, false),
      paste: (text) => this.#paste(text),
      refused: () => this.interject(`Error: ${tooLong("The paste")}`),
    });
    process.once("exit", this.#release);
    this.#holdTerminal(true);
    keyboard.setEncoding("utf8").on("data", this.#read).on("end", this.#ended).on("error", this.#ended).resume();
  }

  async next(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    const waiting = (): readonly string[] => (this.#answering ? this.#answers : this.queue.all);
    const [early] = waiting();
    if (early !== undefined) process.stderr.write(`\r${prompt}${oneLine(early, 200)}\n`);
    else if (!this.#closed) {
      this.#prompt = prompt;
      this.#editor.prompt(prompt);
    }
    const wake = (): void => this.#wake();
    signal?.addEventListener("abort", wake);
    while (waiting().length === 0 && !this.#closed && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    signal?.removeEventListener("abort", wake);
    this.#prompt = "";
    if (!signal?.aborted && waiting().length > 0) return (this.#answering ? this.#answers : this.queue).shift();
    process.stderr.write("\n");
    return undefined;
  }

  /** Reads the answer to a question. Text that was typed before the question appeared is kept as a later message. */
  async answer(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    await this.#waitForTypingPause(signal);
    if (signal?.aborted) return undefined;
    const unfinished = this.clearLine();
    this.#answering = true;
    const answer = await this.next(prompt, signal);
    this.#answering = false;
    const typedAfter = this.clearLine();
    for (const line of this.#answers.splice(0)) this.queue.push(line);
    if (!signal?.aborted) this.#deliver(unfinished + typedAfter, true);
    return answer;
  }

  /**
   * The question may have interrupted a message, so the unfinished start of that message is put in front of the line.
   */
  putBack(line: string): boolean {
    return this.queue.push(this.#folded.unfold(this.clearLine()) + line);
  }

  /** The line that is being typed. */
  get draft(): string {
    return this.#editor.line;
  }

  forget(line: string): void {
    this.#editor.forget(line);
  }

  /** Prints a message, and then shows the prompt again. */
  interject(text: string): void {
    process.stderr.write(`\n${text}\n`);
    if (!this.#closed) this.#editor.prompt(this.#prompt);
  }

  /** Empties the line being typed, and returns what it held. */
  clearLine(): string {
    if (this.#closed) return "";
    const { line } = this.#editor;
    this.#editor.clear();
    return [...this.#pasted.splice(0), line].join("\n");
  }

  async suspend<Value>(work: () => Promise<Value>): Promise<Value> {
    await this.#waitForTypingPause();
    if (this.#closed) return work();
    this.#keyboard.pause();
    this.#holdTerminal(false);
    try {
      return await work();
    } finally {
      this.#holdTerminal(true);
      this.#keyboard.resume();
    }
  }

  close(): void {
    this.#editor.close();
  }

  readonly #read = (input: string): void => {
    this.#typedAt = performance.now();
    const cut = !this.#keyboard.isRaw && Buffer.byteLength(input) > TERMINAL_LINE_BYTES && !/\n./s.test(input);
    if (cut) {
      this.interject(`Error: This terminal cuts lines at ${TERMINAL_LINE_BYTES} bytes, so your line was not used.`);
      return;
    }
    // In line mode a terminal holds back an unfinished line, such as the end of a paste. Raw mode releases it.
    this.#keyboard.setRawMode(true);
    this.#pastes.feed(input);
  };

  /** Closes at the end of input, once the paste reader has passed on the line that it may still hold. */
  readonly #ended = async (): Promise<void> => {
    while (this.#pastes.holding) await sleep(10);
    this.close();
  };

  readonly #release = (): void => {
    if (this.#closed) return;
    this.#closed = true;
    process.off("exit", this.#release);
    this.#keyboard.off("data", this.#read).off("end", this.#ended).pause();
    this.#holdTerminal(false);
    this.#keyboard.off("error", this.#ended);
    this.#wake();
  };

  #deliver(text: string, pasted: boolean): void {
    if (this.#closed) return;
    this.#pasting = pasted;
    if (pasted) this.#editor.insert(text);
    else this.#editor.keys(text);
    this.#pasting = false;
    if (!this.#editing && !this.#awaitingPause) this.#keyboard.setRawMode(false);
  }

  #onLine(line: string): void {
    this.#pasted.push(line.replace(/^\uFEFF/, ""));
    if (this.#pasting) return;
    const text = this.#folded.unfold(this.#pasted.splice(0).join("\n"));
    if (this.#answering) this.#answers.push(text);
    // A line that the queue refuses leaves `next` waiting, so its prompt is shown again.
    else if (!this.queue.push(text) && this.#prompt !== "") this.#editor.prompt(this.#prompt);
    this.#wake();
  }

  /** Inserts a paste. In line mode it is not folded, because the terminal has already echoed all of it. */
  #paste(text: string): void {
    this.#deliver(this.#editing ? this.#folded.fold(text) : text, true);
  }

  /** Opens the user's editor on the line. It does nothing during a turn, whose output would overwrite the editor. */
  async #editLine(edit: (draft: string) => Promise<string>): Promise<void> {
    if (this.#prompt === "" || this.#answering) return;
    const draft = this.#folded.unfold(this.clearLine());
    process.stderr.write("\n");
    const edited = await edit(draft);
    if (!this.#closed) this.#editor.prompt(this.#prompt);
    this.#paste(edited);
  }

  /**
   * Reads what the terminal has buffered, and waits until the user pauses. Otherwise the last letter of a message could
   * be taken for an answer.
   */
  async #waitForTypingPause(signal?: AbortSignal): Promise<void> {
    if (this.#closed) return;
    this.#awaitingPause = true;
    this.#keyboard.setRawMode(true);
    const typing = (): boolean =>
      this.#pastes.holding || (this.#editor.line !== "" && performance.now() - this.#typedAt < TYPING_PAUSE_MS);
    do {
      if (typing()) await sleep(20);
      // Buffered input takes two rounds of the event loop to arrive.
      await nextTick();
      await nextTick();
    } while (typing() && !this.#closed && !signal?.aborted);
    this.#awaitingPause = false;
    if (!this.#editing) this.#keyboard.setRawMode(false);
  }

  /**
   * Handles ctrl-z by stopping the whole process group. Readline would stop this process but not a launcher such as
   * npm, and would not read input afterwards.
   */
  #stopProcess(): void {
    this.#holdTerminal(false);
    process.kill(0, "SIGTSTP");
    this.#holdTerminal(true);
  }

  #holdTerminal(held: boolean): void {
    this.#keyboard.setRawMode(held && this.#editing);
    if (this.#editing) process.stderr.write(`\x1b[?2004${held ? "h" : "l"}`);
  }
}
