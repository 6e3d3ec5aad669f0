import { fstatSync } from "node:fs";
import { oneLine, visible } from "@gaia/core";
import { describeDuration } from "../text/describe.ts";
import { stylesFor, type TextStyles } from "../text/style.ts";

const TICK_MS = 500;
/** Left free on the status line for the prompt, and for what is typed before it is drawn again. */
const TYPING_COLUMNS = 16;
/** Without a terminal, a silence is reported on a line of its own this often. */
const LOG_EVERY_MS = 15_000;

/** Answers on stdout, and all else on stderr, with one line of status that gives way to both. Takes safe text only. */
export class Screen {
  readonly style: TextStyles = stylesFor(process.stderr);
  readonly outStyle: TextStyles = stylesFor(process.stdout);
  /** What the user is typing. It shares the status line, which would otherwise wipe it out. */
  draft: () => string = () => "";
  readonly #canRedraw = process.stderr.isTTY === true && process.env.TERM !== "dumb";
  readonly #piped = isPipe(process.stdout.fd);
  /** A pipe's reader, such as `tee`, may put its text on the terminal at any time. From then on we write whole lines. */
  #wroteToPipe = false;
  /** The stream whose last line is unfinished. */
  #openLine: NodeJS.WriteStream | undefined;
  #status: { text: string; since: number; loggedAt: number; timer: NodeJS.Timeout } | undefined;
  #statusDrawn = false;

  get atLineStart(): boolean {
    return this.#openLine === undefined;
  }

  /** Part of an answer. */
  out(text: string): void {
    this.#write(process.stdout, text);
  }

  /** Part of a remark. */
  err(text: string): void {
    this.#write(process.stderr, text);
  }

  /** A remark on lines of its own. */
  line(text: string): void {
    this.endLine();
    this.err(`${text}\n`);
  }

  endLine(): void {
    if (this.#openLine) this.#write(this.#openLine, "\n");
  }

  /** A prompt in the form in which it is to be shown. */
  prompt(text: string): string {
    return this.#wroteToPipe && process.stderr.isTTY ? `${text}\n` : text;
  }

  /** Says what we are waiting for, with the time that it has taken. Undefined ends the wait. */
  status(text: string | undefined): void {
    if (text === undefined) {
      clearInterval(this.#status?.timer);
      this.#status = undefined;
      this.#erase();
    } else if (this.#status) this.#status.text = text;
    else {
      const timer = setInterval(() => this.#drawStatus(), TICK_MS).unref();
      this.#status = { text, since: Date.now(), loggedAt: Date.now(), timer };
    }
  }

  #drawStatus(): void {
    const status = this.#status;
    const live = this.#canRedraw && !this.#wroteToPipe;
    // An open line is safe only if it is in a file and the status is on a terminal. Else the two may share a place.
    if (!status || (this.#openLine && (this.#openLine.isTTY || !live))) return;
    const elapsed = describeDuration(Date.now() - status.since);
    if (live) {
      // Wrapping is off meanwhile, so that the line can be erased whatever its width.
      const text = `${oneLine(status.text, 200)} · ${elapsed}`;
      process.stderr.write(`\r\x1b[K\x1b[?7l${this.#withDraft(text)}\x1b[?7h`);
      this.#statusDrawn = true;
    } else if (Date.now() - status.loggedAt >= LOG_EVERY_MS) {
      status.loggedAt = Date.now();
      process.stderr.write(`${oneLine(status.text, 200)} · ${elapsed}\n`);
    }
  }

  /** The end of the draft matters more than the status, if only one of them fits. */
  #withDraft(status: string): string {
    const draft = [...visible(this.draft())];
    if (draft.length === 0) return this.style.dim(status);
    const room = (process.stderr.columns || 80) - TYPING_COLUMNS;
    const before = status.length + draft.length < room ? `${status}  > ` : "> ";
    return this.style.dim(before) + draft.slice(-Math.max(1, room)).join("");
  }

  #write(stream: NodeJS.WriteStream, text: string): void {
    if (text === "") return;
    if (this.#openLine && this.#openLine !== stream) this.endLine();
    this.#erase();
    stream.write(text);
    this.#wroteToPipe ||= this.#piped && stream === process.stdout;
    if (this.#status) this.#status.loggedAt = Date.now();
    this.#openLine = text.endsWith("\n") ? undefined : stream;
  }

  #erase(): void {
    if (this.#statusDrawn) process.stderr.write("\r\x1b[K");
    this.#statusDrawn = false;
  }
}

/** Some shells and launchers make their pipes from sockets. */
function isPipe(descriptor: number): boolean {
  const stats = fstatSync(descriptor, { bigint: true });
  return stats.isFIFO() || stats.isSocket();
}
