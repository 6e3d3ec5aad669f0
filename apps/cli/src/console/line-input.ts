import { createInterface, type Interface } from "node:readline";
import type { Readable } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";

/** Lines from a terminal or a pipe. None is lost: what comes in early waits its turn. */
export class LineInput {
  /** Whether a person is typing. */
  readonly interactive: boolean;
  readonly #input: Readable & { isTTY?: boolean; setRawMode?: (raw: boolean) => unknown };
  readonly #lines: Interface;
  readonly #waiting: string[] = [];
  #closed = false;
  #wake = (): void => {};

  constructor(input: Readable & { isTTY?: boolean }, completer?: (line: string) => Promise<[string[], string]>) {
    this.#input = input;
    this.interactive = input.isTTY === true;
    this.#lines = createInterface({
      input,
      output: process.stderr,
      terminal: this.interactive && process.stderr.isTTY === true,
      prompt: "",
      crlfDelay: Number.POSITIVE_INFINITY,
      historySize: 500,
      completer: (line: string, done: (error: null, result: [string[], string]) => void) => {
        void (completer?.(line) ?? Promise.resolve<[string[], string]>([[], line])).then((result) =>
          done(null, result),
        );
      },
    });
    this.#lines.on("line", (line) => {
      this.#waiting.push(line.replace(/^\uFEFF/, ""));
      this.#lines.setPrompt("");
      this.#wake();
    });
    this.#lines.on("close", () => {
      this.#closed = true;
      this.#wake();
    });
    // Raw mode takes ctrl-c away from the terminal.
    this.#lines.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
  }

  /** The next line; undefined at the end of input, or on abort. */
  async next(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    if (this.interactive && !this.#closed && this.#waiting.length === 0) {
      this.#lines.setPrompt(prompt);
      this.#lines.prompt(true);
    }
    const wake = (): void => this.#wake();
    signal?.addEventListener("abort", wake);
    while (this.#waiting.length === 0 && !this.#closed && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    signal?.removeEventListener("abort", wake);
    if (!signal?.aborted && this.#waiting.length > 0) return this.#waiting.shift();
    if (this.interactive) process.stderr.write("\n");
    return undefined;
  }

  /** The answer to a question. What a person typed before it was asked never answers it, and is kept for later. */
  async answer(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    if (!this.interactive) {
      process.stderr.write(`${prompt}\n`);
      return this.next("", signal);
    }
    // Two turns of the event loop take in what the terminal already holds.
    await nextTick();
    await nextTick();
    const early = this.#waiting.splice(0);
    const unfinished = this.clearLine();
    const answer = await this.next(prompt, signal);
    this.clearLine();
    this.#waiting.unshift(...early);
    if (unfinished !== "" && !this.#closed) this.#lines.write(unfinished);
    return answer;
  }

  /** Says something while the prompt is showing. */
  interject(text: string): void {
    process.stderr.write(`\n${text}\n`);
    this.#lines.prompt(true);
  }

  /** Gives back a piped line that turned out to be no answer. */
  putBack(line: string): void {
    this.#waiting.unshift(line);
  }

  /** Empties the line being typed, and gives what it held. */
  clearLine(): string {
    const typed = this.#lines.terminal && !this.#closed ? this.#lines.line : "";
    if (typed === "") return "";
    this.#lines.write(null, { ctrl: true, name: "e" });
    this.#lines.write(null, { ctrl: true, name: "u" });
    return typed;
  }

  /** Leaves the terminal to another program for the time of `work`. */
  async suspend<Value>(work: () => Promise<Value>): Promise<Value> {
    if (!this.interactive || this.#closed) return work();
    this.#lines.pause();
    if (this.#lines.terminal) this.#input.setRawMode?.(false);
    try {
      return await work();
    } finally {
      if (this.#lines.terminal) this.#input.setRawMode?.(true);
      this.#lines.resume();
    }
  }

  close(): void {
    this.#lines.close();
  }
}
