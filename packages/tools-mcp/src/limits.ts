export const DEFAULT_STARTUP_TIMEOUT_MS = 30_000;
export const DEFAULT_CALL_TIMEOUT_MS = 120_000;

const MAX_MEBIBYTES = 8;
const MAX_LINES = 20_000;

/** Counts what a server sends on the way to one answer. */
export class FloodMeter {
  #bytes = 0;
  #lines = 0;

  /** Gives a clause that names the limit, once the server is past one. Lines count where each may be a message. */
  add(chunk: Uint8Array, { lines = true } = {}): string | undefined {
    this.#bytes += chunk.length;
    for (let at = chunk.indexOf(0x0a); lines && at >= 0; at = chunk.indexOf(0x0a, at + 1)) this.#lines++;
    if (this.#bytes > MAX_MEBIBYTES * 2 ** 20) return `it sent more than ${MAX_MEBIBYTES} MiB for one answer`;
    return this.#lines > MAX_LINES ? `it sent more than ${MAX_LINES} lines for one answer` : undefined;
  }
}
