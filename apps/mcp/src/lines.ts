import { isUtf8 } from "node:buffer";
import { decodeText } from "@gaia/core";

export const MAX_LINE_MIB = 32;
const MAX_LINE_BYTES = MAX_LINE_MIB * 1024 * 1024;
/** A line that goes on for this long is taken never to end. */
const ENDLESS_BYTES = 1024 ** 3;
const EDGE_BYTES = 256;
const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d*|"[ !#-[\]-~]*")\s*`;
const PLAIN_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID_AT_START = new RegExp(String.raw`^\s*\{\s*(?:${PLAIN_FIELD},\s*)*${ID},`);
const ID_AT_END = new RegExp(String.raw`,\s*${ID}(?:,\s*${PLAIN_FIELD})*\}\s*$`);

export interface LineHandlers {
  /** `exact` is false if the bytes were not UTF-8, so that decoding may have changed them. */
  onLine(text: string, exact: boolean): void;
  /** Called as soon as a line passes the limit, and again if only its end tells which request it was. */
  onTooLong(id: string | number | null): void;
}

/** Cuts a stream into lines, and holds none that is over the limit. */
export class LineReader {
  readonly #handlers: LineHandlers;
  #parts: Buffer[] = [];
  #bytes = 0;
  /** The end of a line that is too long, while its id is unknown. */
  #tail: Buffer | undefined;

  constructor(handlers: LineHandlers) {
    this.#handlers = handlers;
  }

  get isEndless(): boolean {
    return this.#bytes > ENDLESS_BYTES;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      this.#collect(chunk.subarray(start, end));
      this.endLine();
      start = end + 1;
    }
    this.#collect(chunk.subarray(start));
  }

  endLine(): void {
    const line = Buffer.concat(this.#parts);
    const text = decodeText(line).trim();
    const lateId = this.#tail ? idIn(this.#tail, ID_AT_END) : null;
    [this.#parts, this.#bytes, this.#tail] = [[], 0, undefined];
    if (lateId !== null) this.#handlers.onTooLong(lateId);
    else if (text !== "") this.#handlers.onLine(text, isUtf8(line));
  }

  #collect(part: Buffer): void {
    if (this.#bytes <= MAX_LINE_BYTES) this.#parts.push(part);
    else this.#tail &&= Buffer.concat([this.#tail, part.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES);
    this.#bytes += part.length;
    if (this.#bytes <= MAX_LINE_BYTES || this.#parts.length === 0) return;
    const parts = this.#parts.splice(0);
    const id = idIn(Buffer.concat(parts, EDGE_BYTES), ID_AT_START);
    if (id === null) this.#tail = Buffer.concat(parts.slice(-2)).subarray(-EDGE_BYTES);
    this.#handlers.onTooLong(id);
  }
}

/** Without its id, a client would wait for the refused request until its own time limit. */
function idIn(bytes: Buffer, pattern: RegExp): string | number | null {
  return JSON.parse(pattern.exec(bytes.toString("utf8"))?.[1] ?? "null") as string | number | null;
}
