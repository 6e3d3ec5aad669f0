import { fromByteString, plainText, type StreamName, toByteString } from "@gaia/core";
import type { ByteString } from "../quoting.ts";
import { AnswerFilter } from "./answer-filter.ts";

const PROMPT_BYTES = 2000;
const PROMPT_LINES = 12;
/** A longer unfinished line is no prompt. */
const MAX_HELD_BYTES = 500;

type Source = StreamName | "terminal";

/**
 * The output of a command that may prompt the user. It extracts the prompt, and passes the output on with the user's
 * answers removed. An unfinished line is held back until `release`: if a password prompt appeared before we could take
 * its answer, the user would type the password into their next message.
 */
export class AttendedOutput {
  /** When the command last printed, by `performance.now`. */
  printedAt: number = performance.now();
  readonly #pass: (stream: StreamName, chunk: Uint8Array) => void;
  readonly #filters = { stdout: new AnswerFilter(), stderr: new AnswerFilter(), terminal: new AnswerFilter() };
  /** The end of what each source has printed since the last answer, with the latest source last. */
  readonly #recent = new Map<Source, ByteString>();
  readonly #held: Record<StreamName, ByteString> = { stdout: "", stderr: "" };
  #answered = false;

  /** The `secrets` are earlier answers that the shell still holds. */
  constructor(secrets: readonly string[], pass: (stream: StreamName, chunk: Uint8Array) => void) {
    this.#pass = pass;
    for (const filter of Object.values(this.#filters)) for (const secret of secrets) filter.hide(toByteString(secret));
  }

  /** The last lines as a screen would show them, ending in the unfinished one if there is one. */
  get prompt(): string {
    const texts = [...this.#recent.values()]
      .map((bytes) => plainText(fromByteString(bytes)))
      .filter((text) => text.trim() !== "");
    // The streams are read in no fixed order, so a prompt may arrive ahead of the lines that lead up to it.
    const finished = texts.filter((text) => text.endsWith("\n"));
    const unfinished = texts.filter((text) => !text.endsWith("\n"));
    return (finished.join("") + unfinished.join("\n")).split("\n").slice(-PROMPT_LINES).join("\n").replace(/^\n+/, "");
  }

  push(source: Source, chunk: Uint8Array): void {
    const bytes = this.#filters[source].push(
      Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString("latin1"),
    );
    this.printedAt = performance.now();
    const recent = (this.#recent.get(source) ?? "") + bytes.slice(-PROMPT_BYTES);
    this.#recent.delete(source);
    this.#recent.set(source, recent.slice(-PROMPT_BYTES));
    // A terminal's echo can take any form, so after the first answer nothing from the terminal is passed on.
    if (source === "terminal" && this.#answered) return;
    const stream = source === "terminal" ? "stderr" : source;
    const text = this.#held[stream] + bytes;
    const lineStart = text.lastIndexOf("\n") + 1;
    const end = text.length - lineStart > MAX_HELD_BYTES ? text.length : lineStart;
    this.#held[stream] = text.slice(end);
    this.#send(stream, text.slice(0, end));
  }

  /** The answer is about to be typed. */
  answered(answer: string): void {
    this.#answered = true;
    this.#recent.clear();
    this.printedAt = performance.now();
    // Adds the newline that Enter would have echoed. Not on stdout, where it would change the command's data.
    if (this.#held.stderr !== "") this.#held.stderr += "\n";
    this.release();
    for (const filter of Object.values(this.#filters)) {
      filter.hide(toByteString(answer));
      filter.expectEcho(toByteString(answer));
    }
  }

  release(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      this.#send(stream, this.#held[stream]);
      this.#held[stream] = "";
    }
  }

  end(): void {
    for (const stream of ["stdout", "stderr"] as const) this.#held[stream] += this.#filters[stream].end();
    this.release();
  }

  #send(stream: StreamName, bytes: ByteString): void {
    if (bytes !== "") this.#pass(stream, Buffer.from(bytes, "latin1"));
  }
}
