import { isUtf8 } from "node:buffer";

const SNIFF_BYTES = 8192;

/** Whether bytes are better named than shown: much of their start is control codes that no text holds. */
export function looksBinary(bytes: Uint8Array): boolean {
  const sample = bytes.subarray(0, SNIFF_BYTES);
  let controls = 0;
  let nuls = 0;
  for (const byte of sample) {
    if (byte === 0) nuls++;
    else if (byte < 7 || (byte > 15 && byte < 32 && byte !== 27)) controls++;
  }
  // `find -print0` is text with NULs, and `git log --format=%x1f` text with a few controls.
  const odd = controls + nuls;
  return odd > sample.length * 0.6 || (odd > sample.length * 0.03 && !isUtf8(wholeCharacters(sample)));
}

/** Reads text as people save it: UTF-8, UTF-16 with its mark, else Latin-1. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const units = (): Buffer => Buffer.from(buffer.subarray(2, buffer.length & ~1));
  if (buffer[0] === 0xff && buffer[1] === 0xfe) return units().toString("utf16le").toWellFormed();
  if (buffer[0] === 0xfe && buffer[1] === 0xff) return units().swap16().toString("utf16le").toWellFormed();
  return decodeLines(buffer).replace(/^\uFEFF/, "");
}

/** Decodes each line as UTF-8 where it is that, else as Latin-1, since output often mixes the two. */
export function decodeLines(buffer: Buffer): string {
  if (isUtf8(buffer)) return buffer.toString("utf8");
  let text = "";
  for (let start = 0; start < buffer.length; ) {
    const end = buffer.indexOf(10, start) + 1 || buffer.length;
    const line = buffer.subarray(start, end);
    text += line.toString(isUtf8(line) ? "utf8" : "latin1");
    start = end;
  }
  return text;
}

/** The bytes without a UTF-8 character that was cut short at their end. */
export function wholeCharacters<Bytes extends Uint8Array>(bytes: Bytes): Bytes {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back] as number;
    if ((byte & 0xc0) === 0x80) continue;
    const needed = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
    return needed > back ? (bytes.subarray(0, -back) as Bytes) : bytes;
  }
  return bytes;
}
