import { createInterface, type Interface, type Key } from "node:readline";
import type { Readable } from "node:stream";
import { setImmediate as nextTick } from "node:timers/promises";
import { oneLine } from "../text/visible.ts";

type Source = Readable & { isTTY?: boolean; setRawMode?: (raw: boolean) => unknown };

export interface LineInputOptions {
  complete?: (line: string) => Promise<[string[], string]>;
  /** Called for ctrl-c, which raw mode takes away from the terminal. Defaults to doing what the terminal would. */
  onInterrupt?: () => void;
}

/** Lines from a terminal or a pipe. None is lost: what comes in early waits its turn. A paste counts as one line. */
export class LineInput {
  /** Whether a person is typing. */
  readonly interactive: boolean;
  readonly #input: Source;
  readonly #lines: Interface & { isCompletionEnabled?: boolean };
  readonly #waiting: string[] = [];
  /** The lines of a paste that wait for Enter. */
  readonly #pasted: string[] = [];
  #pasting = false;
  #answering = false;
  #closed = false;
  #wake = (): void => {};

  constructor(
    input: Source,
    { complete, onInterrupt = () => process.emit("SIGINT", "SIGINT") }: LineInputOptions = {},
  ) {
    this.#input = input;
    this.interactive = input.isTTY === true;
    this.#lines = createInterface({
      input,
      output: process.stderr,
      // Under `| tee`, an answer reaches the screen in its own time, and redrawing the prompt would erase it.
      terminal: [input, process.stdout, process.stderr].every(({ isTTY }) => isTTY) && process.env.TERM !== "dumb",
      prompt: "",
      crlfDelay: Number.POSITIVE_INFINITY,
      historySize: 500,
      completer: async (line: string, done: (error: null, result: [string[], string]) => void) =>
        done(null, (await complete?.(line).catch(() => undefined)) ?? [[], line]),
    });
    const release = (): void => this.#markPastes(false);
    this.#lines
      .on("line", (line) => this.#take(line))
      .on("history", (history) => {
        if (this.#answering || this.#pasting) history.shift();
      })
      .on("SIGINT", onInterrupt)
      .on("SIGTSTP", () => this.#stopJob())
      .on("close", () => {
        this.#closed = true;
        process.off("exit", release);
        release();
        this.#wake();
      });
    if (this.#lines.terminal) input.prependListener("keypress", (_: unknown, key: Key) => this.#followPaste(key));
    process.once("exit", release);
    this.#markPastes(true);
  }

  /** The next line; undefined at the end of input, or on abort. */
  async next(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    const [early] = this.#waiting;
    if (this.interactive && early !== undefined) process.stderr.write(`\r${prompt}${oneLine(early, 200)}\n`);
    else if (this.interactive && !this.#closed) {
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
    this.#lines.setPrompt("");
    if (this.interactive) process.stderr.write("\n");
    return undefined;
  }

  /** The answer to a question. What a person typed before it was asked never answers it, and is kept for later. */
  async answer(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    if (!this.interactive) {
      process.stderr.write(`${prompt}\n`);
      return this.next("", signal);
    }
    await this.#drain();
    const [early, pasted, unfinished] = [this.#waiting.splice(0), this.#pasted.splice(0), this.clearLine()];
    this.#answering = true;
    const answer = await this.next(prompt, signal);
    this.#answering = false;
    this.clearLine();
    if (signal?.aborted) return undefined;
    this.#waiting.unshift(...early);
    this.#pasted.unshift(...pasted);
    if (unfinished !== "" && !this.#closed) this.#lines.write(unfinished);
    return answer;
  }

  /** Says something while the prompt is showing. */
  interject(text: string): void {
    process.stderr.write(`\n${text}\n`);
    if (!this.#closed) this.#lines.prompt(true);
  }

  /** Gives back a piped line that turned out to be no answer. */
  putBack(line: string): void {
    this.#waiting.unshift(line);
  }

  /** Forgets the lines that were typed ahead, as a terminal does on ctrl-c. The up arrow still finds them. */
  dropWaiting(): void {
    this.#waiting.length = 0;
  }

  /** Empties the line being typed, and gives what it held. */
  clearLine(): string {
    if (!this.#lines.terminal || this.#closed) return "";
    const { line } = this.#lines;
    if (line !== "") for (const name of ["e", "u"]) this.#lines.write(null, { ctrl: true, name });
    return [...this.#pasted.splice(0), line].join("\n");
  }

  /** Leaves the terminal to another program for the time of `work`. */
  async suspend<Value>(work: () => Promise<Value>): Promise<Value> {
    if (!this.interactive || this.#closed) return work();
    this.#lines.pause();
    this.#holdTerminal(false);
    try {
      return await work();
    } finally {
      this.#holdTerminal(true);
      this.#lines.resume();
    }
  }

  close(): void {
    this.#lines.close();
  }

  #take(line: string): void {
    this.#lines.setPrompt("");
    this.#pasted.push(line.replace(/^\uFEFF/, ""));
    if (this.#pasting) return;
    this.#waiting.push(this.#pasted.splice(0).join("\n"));
    this.#wake();
  }

  #followPaste({ name }: Key): void {
    if (name === "paste-start" || name === "paste-end") this.#pasting = name === "paste-start";
    // Readline would take a pasted tab for the key, where one happens to end a chunk.
    if (this.#pasting) this.#lines.isCompletionEnabled = false;
  }

  /** Takes in what the terminal already holds, which needs two turns of the event loop. */
  async #drain(): Promise<void> {
    // A terminal that edits lines itself gives up an unfinished one only in raw mode.
    const cooked = !this.#lines.terminal && !this.#closed;
    if (cooked) this.#input.setRawMode?.(true);
    await nextTick();
    await nextTick();
    if (!cooked || this.#closed) return;
    this.#input.setRawMode?.(false);
    this.#lines.write("\n");
    this.#waiting.pop();
  }

  /** Ctrl-z. Readline's own way stops this process but not a launcher such as npm, and never reads again. */
  #stopJob(): void {
    this.#holdTerminal(false);
    process.kill(0, "SIGTSTP");
    this.#holdTerminal(true);
    this.#lines.prompt(true);
  }

  #holdTerminal(held: boolean): void {
    if (this.#lines.terminal) this.#input.setRawMode?.(held);
    this.#markPastes(held);
  }

  #markPastes(on: boolean): void {
    if (this.#lines.terminal) process.stderr.write(`\x1b[?2004${on ? "h" : "l"}`);
  }
}
