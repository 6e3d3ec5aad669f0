import { decodeEnd, decoderFor, decodeStart, decodeText, looksBinary } from "./decode.ts";

/** The cap on each stream of a tool's result. */
export const MAX_OUTPUT_BYTES: number = 32 * 1024;
/** Room for the line that says what was left out, so that the whole stays within the cap. */
const MARKER_BYTES = 64;

/** Keeps the start and the end of a byte stream of any length in bounded memory. */
export class OutputCapture {
  readonly #limit: number;
  /** The first `limit` bytes. */
  readonly #head: Buffer[] = [];
  /** The latest bytes; only in use once the limit is passed. */
  #tail: Buffer = Buffer.alloc(0);
  #total = 0;

  constructor(limit: number = MAX_OUTPUT_BYTES) {
    this.#limit = limit;
  }

  get truncated(): boolean {
    return this.#total > this.#limit;
  }

  /** Copies what it keeps, so the caller may reuse the chunk. */
  push(chunk: Uint8Array): void {
    const room = Math.max(0, this.#limit - this.#total);
    if (room > 0) this.#head.push(Buffer.from(chunk.subarray(0, room)));
    this.#total += chunk.length;
    if (chunk.length <= room) return;
    if (this.#tail.length === 0) this.#tail = Buffer.from(lastBytes(Buffer.concat(this.#head), this.#half));
    const fresh = lastBytes(chunk.subarray(room), this.#half);
    this.#tail.copyWithin(0, fresh.length);
    this.#tail.set(fresh, this.#tail.length - fresh.length);
  }

  /** Valid text, cut between characters, with a line where the middle was. Binary data is named, not shown. */
  text(): string {
    const start = Buffer.concat(this.#head);
    if (looksBinary(start)) return `[binary data, ${this.#total} bytes, not shown]`;
    if (!this.truncated) return decodeText(start);
    const head = decodeStart(start.subarray(0, this.#half));
    const tail = decodeEnd(start, this.#tail, this.#total);
    const kept = head + tail;
    // Each U+FFFD is counted as one invalid byte, which it usually is.
    const keptBytes =
      decoderFor(start).encoding === "utf-8" ? Buffer.byteLength(kept.replaceAll("\uFFFD", "?")) : 2 * kept.length;
    return `${head}\n[... ${this.#total - keptBytes} bytes left out ...]\n${tail}`;
  }

  get #half(): number {
    return Math.max(0, Math.floor((this.#limit - MARKER_BYTES) / 2));
  }
}

function lastBytes(bytes: Uint8Array, count: number): Uint8Array {
  return bytes.subarray(Math.max(0, bytes.length - count));
}
