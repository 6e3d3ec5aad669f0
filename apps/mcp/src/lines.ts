import { isUtf8 } from "node:buffer";
import { decodeText } from "@gaia/core";

export const MAX_LINE_MIB = 32;
const MAX_LINE_BYTES = MAX_LINE_MIB * 1024 * 1024;
/** After this many bytes with no line end, the input is assumed not to be MCP at all. */
const ENDLESS_BYTES = 1024 ** 3;
/** How much of each end of an overlong line is searched for its id. */
const EDGE_BYTES = 256;
const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d*|"[ !#-[\]-~]*")\s*`;
const PLAIN_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID_AT_START = new RegExp(String.raw`^\s*\{\s*(?:${PLAIN_FIELD},\s*)*${ID},`);
const ID_AT_END = new RegExp(String.raw`,\s*${ID}(?:,\s*${PLAIN_FIELD})*\}\s*$`);

export interface LineHandlers {
  /** If the bytes were not valid UTF-8, `text` is not exactly what was sent. */
  onLine(text: string, validUtf8: boolean): void;
  /**
   * Called as soon as a line passes the limit. If the request's id is at its end, this is called again with that id.
   */
  onTooLong(id: string | number | null): void;
}

/** Splits a stream into lines. A line over the limit is discarded as it arrives, so memory stays bounded. */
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
    const lateId = this.#tail ? findId(this.#tail, ID_AT_END) : null;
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
    const id = findId(Buffer.concat(parts, EDGE_BYTES), ID_AT_START);
    if (id === null) this.#tail = Buffer.concat(parts.slice(-2)).subarray(-EDGE_BYTES);
    this.#handlers.onTooLong(id);
  }
}

/** Finds a request's id. An error without it would leave the client waiting for a reply until it times out. */
function findId(bytes: Buffer, pattern: RegExp): string | number | null {
  return JSON.parse(pattern.exec(bytes.toString("utf8"))?.[1] ?? "null") as string | number | null;
}
