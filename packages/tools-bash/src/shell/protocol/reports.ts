import type { ByteString } from "../quoting.ts";
import { BashSnapshot } from "./snapshot.ts";

/** A shell whose variables and functions are larger than this keeps them, but they are not saved. */
const MAX_STATE_BYTES = 8 * 1024 * 1024;
const SECTIONS = 9;
/** More than the heading of any report takes. */
const HEADING_BYTES = 256;

/** What a shell reports to us. A command could forge it, so it is trusted only for that command's result. */
export type Report =
  | { kind: "began"; id: number; pid: number; cwd: ByteString }
  | { kind: "state"; cwd: ByteString; snapshot: BashSnapshot | undefined }
  /** After `stuck`, the shell is of no use for another command. */
  | { kind: "done" | "stuck"; id: number; pid: number; exitCode: number }
  | { kind: "exit"; exitCode: number };

export const STATE_NOT_SAVED =
  "The shell ended without saving its state, so the directory and variables are as they were before this command.";
export const STATE_TOO_LARGE =
  "The shell's variables and functions passed the limit of 8 MiB, so they went back to the last state that fitted.";

/** Turns a shell's status stream into reports. The stream is NUL-separated, and a report may be cut off at any point. */
export class ReportReader {
  readonly #heading: string;
  /** The `stuck` report is an error message from bash, which cannot hold a NUL, so it is matched separately. */
  readonly #stuck: RegExp;
  readonly #onReport: (report: Report) => void;
  #fields: ByteString[] = [];
  #partial: ByteString = "";
  /** The end of the stream, for a line that comes in two chunks. */
  #recent: ByteString = "";
  #size = 0;

  constructor(marker: string, onReport: (report: Report) => void) {
    this.#heading = `${marker} `;
    this.#stuck = new RegExp(`${marker} stuck \\d+ \\d+ \\d+(?=\n)`);
    this.#onReport = onReport;
  }

  push(chunk: Uint8Array): void {
    const pieces = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString("latin1").split("\0");
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) this.#endField();
      this.#size += piece.length;
      if (this.#size <= MAX_STATE_BYTES || this.#partial.length < HEADING_BYTES) this.#partial += piece;
      const recent = this.#recent + piece;
      const stuck = this.#stuck.exec(recent)?.[0];
      this.#recent = stuck ? "" : recent.slice(-HEADING_BYTES);
      if (stuck) this.#finish(stuck);
    }
  }

  #endField(): void {
    const field = this.#partial;
    this.#partial = "";
    if (field.startsWith(this.#heading)) this.#finish(field);
    else if (this.#fields.length <= SECTIONS) this.#fields.push(field);
  }

  #finish(heading: string): void {
    const [, kind, ...words] = heading.split(" ");
    const [first = 0, second = 0, third = 0] = words.map((word) => Number(word) || 0);
    const fields = this.#fields;
    const whole = fields.length === SECTIONS && this.#size <= MAX_STATE_BYTES;
    const cwd = (fields[0] ?? "").replace(/\n$/, "");
    this.#fields = [];
    this.#size = 0;
    if (kind === "began") this.#onReport({ kind, id: first, pid: second, cwd });
    if (kind === "state") this.#onReport({ kind, cwd, snapshot: whole ? new BashSnapshot(fields) : undefined });
    if (kind === "done" || kind === "stuck") this.#onReport({ kind, id: first, pid: second, exitCode: third });
    if (kind === "exit") this.#onReport({ kind, exitCode: first });
  }
}
