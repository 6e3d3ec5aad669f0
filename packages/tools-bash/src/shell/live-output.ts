import { decodeEnd, decodeText, looksBinary, type StreamName, unfinishedBytes } from "@gaia/core";

const FLUSH_MS = 50;
/** Of what a stream prints between two flushes, only this much is passed on: the latest. */
const MAX_FLUSH_BYTES = 16 * 1024;
/** This much of a command's output is passed on whole however fast it comes. Only after that are parts skipped. */
const UNTHINNED_BYTES = 256 * 1024;

/** The end of a byte stream, as valid text. */
export class Tail {
  readonly #limit: number;
  #bytes = Buffer.alloc(0);
  #dropped = 0;
  /** The first bytes, which name the encoding even after they have been dropped. */
  #start = Buffer.alloc(0);

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The bytes that can be added before any are dropped. */
  get room(): number {
    return this.#limit - this.#bytes.length;
  }

  push(chunk: Uint8Array): void {
    if (this.#dropped === 0) this.#start = Buffer.concat([this.#bytes.subarray(0, 3), chunk.subarray(0, 3)]);
    const fresh = chunk.subarray(Math.max(0, chunk.length - this.#limit));
    const kept = this.#bytes.subarray(Math.max(0, this.#bytes.length + fresh.length - this.#limit));
    this.#dropped += this.#bytes.length - kept.length + chunk.length - fresh.length;
    this.#bytes = Buffer.concat([kept, fresh]);
  }

  text(): string {
    return this.#decode(this.#bytes);
  }

  /** Gives the text and forgets it. Unless the stream has ended, a character that is not whole yet stays. */
  take(ended: boolean): string {
    if (this.#bytes.length === 0 && this.#dropped === 0) return "";
    const end = this.#bytes.length - (ended ? 0 : unfinishedBytes(this.#bytes));
    const text = this.#decode(this.#bytes.subarray(0, end));
    this.#bytes = this.#bytes.subarray(end);
    this.#dropped = 0;
    return text;
  }

  #decode(bytes: Buffer): string {
    const dropped = this.#dropped;
    const text = dropped === 0 ? decodeText(bytes) : decodeEnd(this.#start, bytes, dropped + bytes.length);
    if (looksBinary(Buffer.from(text))) return "[binary data not shown]\n";
    return dropped === 0 ? text : `[... ${dropped} bytes left out ...]\n${text}`;
  }
}

/** Passes a command's output on as it comes, in valid text and at a rate that a screen can follow. */
export class LiveOutput {
  readonly #listener: (stream: StreamName, text: string) => void;
  readonly #pending = { stdout: new Tail(MAX_FLUSH_BYTES), stderr: new Tail(MAX_FLUSH_BYTES) };
  #timer: NodeJS.Timeout | undefined;
  #unthinned = UNTHINNED_BYTES;

  constructor(listener: (stream: StreamName, text: string) => void) {
    this.#listener = listener;
  }

  push(stream: StreamName, chunk: Uint8Array): void {
    const pending = this.#pending[stream];
    let rest = chunk;
    while (this.#unthinned > 0 && rest.length > pending.room) {
      const part = rest.subarray(0, pending.room);
      rest = rest.subarray(part.length);
      pending.push(part);
      this.#flush(false);
      this.#unthinned -= MAX_FLUSH_BYTES;
    }
    pending.push(rest);
    this.#timer ??= setTimeout(() => this.#flush(false), FLUSH_MS);
  }

  end(): void {
    this.#flush(true);
  }

  #flush(ended: boolean): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const stream of ["stdout", "stderr"] as const) {
      const text = this.#pending[stream].take(ended);
      try {
        if (text !== "") this.#listener(stream, text);
      } catch {
        // A listener that throws must not lose the command's result or, when called from the timer, crash the process.
      }
    }
  }
}
