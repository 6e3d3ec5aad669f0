import { decoderFor, decodeStart, decodeText, hasBom, looksBinary } from "@gaia/core";

export const BOM = "\uFEFF";
/** What the decoder gives for bytes that are not valid. */
export const UNDECODED = "\uFFFD";

/** How a file is saved. */
export interface Format {
  /** "UTF-8", "UTF-16LE" or "UTF-16BE". */
  encoding: string;
  hasBom: boolean;
}

/** A file's text, with all that is needed to write it back as it was saved. */
export interface TextFile extends Format {
  /** Without its byte order mark. */
  text: string;
  /** The bytes of `text`. */
  body: Buffer;
  /** False if some of them could not be decoded, as in Latin-1. */
  valid: boolean;
}

export function formatOf(start: Uint8Array): Format {
  return { encoding: decoderFor(start).encoding.toUpperCase(), hasBom: hasBom(start) };
}

/** Undefined for binary data. Unless they are `whole`, the bytes may end inside a character. */
export function parseTextFile(bytes: Buffer, whole = true): TextFile | undefined {
  if (looksBinary(bytes)) return undefined;
  const format = formatOf(bytes);
  const text = whole ? decodeText(bytes) : decodeStart(bytes);
  const body = bytes.subarray(markOf(format).length);
  const again = encode(text, format);
  return { ...format, text, body, valid: again.equals(whole ? body : body.subarray(0, again.length)) };
}

/** What a file that does not exist yet, or holds no text, is written as. */
export function blankFile(): TextFile {
  return { encoding: "UTF-8", hasBom: false, text: "", body: Buffer.alloc(0), valid: true };
}

export function encode(text: string, { encoding }: Pick<Format, "encoding">): Buffer {
  const bytes = Buffer.from(text, encoding === "UTF-8" ? "utf8" : "utf16le");
  return encoding === "UTF-16BE" ? bytes.swap16() : bytes;
}

export function markOf(format: Format): Buffer {
  return encode(format.hasBom ? BOM : "", format);
}

/** Text that was given for a file, without the mark that the file keeps by itself. */
export function withoutOwnBom(file: TextFile, text: string): string {
  return file.hasBom && text.startsWith(BOM) ? text.slice(1) : text;
}

/**
 * Returns a function that maps offsets in a file's text, asked in rising order, to offsets in its bytes. It gives
 * undefined inside a run of bytes that could not be decoded.
 */
export function byteFinder({ text, body, encoding, valid }: TextFile): (offset: number) => number | undefined {
  if (encoding !== "UTF-8") return (offset) => Math.min(2 * offset, body.length);
  // ASCII always decodes to itself, so whatever lies between two ASCII characters lies between the same two bytes.
  const stretches = (valid ? "" : text).matchAll(/[^\0-\x7f]+/g);
  let stretch = stretches.next().value;
  let [at, byte] = [0, 0];
  return (offset) => {
    for (; stretch && stretch.index < offset; stretch = stretches.next().value) {
      if (!stretch[0].includes(UNDECODED)) continue;
      byte += Buffer.byteLength(text.slice(at, stretch.index));
      while ((body[byte] ?? 0) >= 0x80) byte++;
      at = stretch.index + stretch[0].length;
    }
    if (at > offset) return undefined;
    byte += Buffer.byteLength(text.slice(at, offset));
    at = offset;
    return byte;
  };
}
