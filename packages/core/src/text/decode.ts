import { TextDecoder } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** How many of their first bytes decide whether data is binary. */
const SNIFF_BYTES = 8192;

/**
 * The WHATWG decoder for bytes that begin with `start`: UTF-8, unless a byte order mark says UTF-16. It drops the
 * mark, and gives U+FFFD for what is not valid. With `{ stream: true }` it takes the bytes in pieces of any size.
 */
export function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8");
}

/** Whether bytes begin with a byte order mark. */
export function hasBom(start: Uint8Array): boolean {
  return getBOMEncoding(start) !== null;
}

/** The text of a whole file or stream. */
export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

/** Decodes a file's first bytes, dropping a character that is cut in two at the end. */
export function decodeStart(start: Uint8Array): string {
  return decoderFor(start).decode(start, { stream: true });
}

/**
 * Decodes `end`, the last bytes of a stream of `size` bytes, dropping a character that is cut in two. `start`, the
 * stream's first bytes, tells the encoding.
 */
export function decodeEnd(start: Uint8Array, end: Uint8Array, size: number): string {
  const decoder = decoderFor(start);
  const misaligned = decoder.encoding === "utf-8" ? 0 : (size - end.length) % 2;
  return decoder.decode(end.subarray(misaligned)).replace(/^\uFFFD{1,3}/, "");
}

/** Whether data is binary: much of its start decodes to control codes that text does not contain. */
export function looksBinary(bytes: Uint8Array): boolean {
  const sample = decodeStart(bytes.subarray(0, SNIFF_BYTES));
  const controls = sample.length - sample.replace(/[\0-\x06\x10-\x1a\x1c-\x1f]+/g, "").length;
  // `find -print0` is text with NULs, and `git log --format=%x1f` text with a few controls.
  const tolerated = sample.includes("\uFFFD") ? 0.03 : sample.length < 24 ? 0.6 : 0.4;
  return controls > sample.length * tolerated;
}

/** How many of the last bytes are the start of a UTF-8 character whose other bytes have not arrived yet. */
export function unfinishedBytes(bytes: Uint8Array): number {
  const end = String.fromCharCode(...bytes.subarray(-3));
  return /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/.exec(end)?.[0].length ?? 0;
}

/** A text's UTF-8 bytes as a string with one character for each byte, which can be searched like any other string. */
export function toByteString(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** The reverse of `toByteString`. Bytes that are not valid UTF-8 become U+FFFD. */
export function fromByteString(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}
