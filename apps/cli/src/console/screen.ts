import { fstatSync } from "node:fs";
import { oneLine, visible } from "@gaia/core";
import { describeDuration } from "../text/describe.ts";
import { stylesFor, type TextStyles } from "../text/style.ts";

const TICK_MS = 500;
/** The columns of the status line that stay free for the prompt, and for keys typed before the next redraw. */
const TYPING_COLUMNS = 16;
/** Without a terminal, the status is printed on a new line after each silence of this length. */
const LOG_EVERY_MS = 15_000;

/**
 * Writes answers to stdout and everything else to stderr, and erases the status line before each write. Text from the
 * model or a command must go through `visible` first.
 */
export class Screen {
  readonly style: TextStyles = stylesFor(process.stderr);
  readonly outStyle: TextStyles = stylesFor(process.stdout);
  /** Returns what the user is typing. It is drawn in the status line, which would otherwise overwrite it. */
  draft: () => string = () => "";
  readonly #canRedraw = process.stderr.isTTY === true && process.env.TERM !== "dumb";
  readonly #piped = isPipe(process.stdout.fd);
  /**
   * Whether we have written to a piped stdout. A reader such as `tee` may copy that text to the terminal at any moment,
   * so from then on only whole lines go to stderr.
   */
  #wroteToPipe = false;
  /** The stream whose last line is unfinished. */
  #openLine: NodeJS.WriteStream | undefined;
  #status: { text: string; since: number; loggedAt: number; timer: NodeJS.Timeout } | undefined;
  #statusDrawn = false;

  get atLineStart(): boolean {
    return this.#openLine === undefined;
  }

  /** Writes to stdout. */
  out(text: string): void {
    this.#write(process.stdout, text);
  }

  /** Writes to stderr. */
  err(text: string): void {
    this.#write(process.stderr, text);
  }

  /** Writes to stderr, on a line of its own. */
  line(text: string): void {
    this.endLine();
    this.err(`${text}\n`);
  }

  endLine(): void {
    if (this.#openLine) this.#write(this.#openLine, "\n");
  }

  /** Ends a prompt with a newline if a pipe's reader could otherwise print into the middle of its line. */
  prompt(text: string): string {
    return this.#wroteToPipe && process.stderr.isTTY ? `${text}\n` : text;
  }

  /** Shows what we are waiting for, and for how long. Undefined removes the status. */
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
    // The status must not land in an unfinished line. It cannot if that line is in a file and the status on a terminal.
    if (!status || (this.#openLine && (this.#openLine.isTTY || !live))) return;
    const elapsed = describeDuration(Date.now() - status.since);
    if (live) {
      // Wrapping is turned off for this write, so that the status stays on one row and can be erased.
      const text = `${oneLine(status.text, 200)} · ${elapsed}`;
      process.stderr.write(`\r\x1b[K\x1b[?7l${this.#withDraft(text)}\x1b[?7h`);
      this.#statusDrawn = true;
    } else if (Date.now() - status.loggedAt >= LOG_EVERY_MS) {
      status.loggedAt = Date.now();
      process.stderr.write(`${oneLine(status.text, 200)} · ${elapsed}\n`);
    }
  }

  /** Appends the draft to the status. If both do not fit, only the end of the draft is shown. */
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
