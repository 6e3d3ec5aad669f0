import { isAscii, isUtf8 } from "node:buffer";
import { looksBinary } from "@gaia/core";

/** `Latin-1` stands for every legacy encoding: it maps each byte to one character and back. */
export type Charset = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Latin-1";

export const BOM = "\uFEFF";

/** The UTF-16 byte order that a file's first bytes announce. */
export function utf16Of(head: Uint8Array): "UTF-16LE" | "UTF-16BE" | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return "UTF-16LE";
  return head[0] === 0xfe && head[1] === 0xff ? "UTF-16BE" : undefined;
}

/** Whether a file that starts with these bytes is not text. */
export function isBinary(head: Uint8Array): boolean {
  const utf32 = head[2] === 0 && head[3] === 0;
  return (utf16Of(head) === undefined || utf32) && looksBinary(head);
}

export function decode(bytes: Buffer, charset: Charset): string {
  if (charset === "UTF-16BE") return Buffer.from(bytes).swap16().toString("utf16le");
  return bytes.toString(nodeName(charset));
}

export function encode(text: string, charset: Charset): Buffer {
  const bytes = Buffer.from(text, nodeName(charset));
  return charset === "UTF-16BE" ? bytes.swap16() : bytes;
}

/** The first character of `text` that `encode` would mangle. */
export function unencodable(text: string, charset: Charset): string | undefined {
  return (charset === "Latin-1" ? /[^\0-\xff]/u : /\p{Surrogate}/u).exec(text)?.[0];
}

/** A stretch of a file that is all in one charset. */
export interface Run {
  text: string;
  charset: Charset;
}

/** Decodes each line as UTF-8 where it is that, else as Latin-1. Encoding the runs again gives the same bytes. */
export function decodeRuns(bytes: Buffer): Run[] {
  if (isUtf8(bytes)) return [{ text: bytes.toString(), charset: "UTF-8" }];
  const starts: { at: number; charset: Charset }[] = [];
  for (let at = 0; at < bytes.length; ) {
    const line = bytes.subarray(at, bytes.indexOf(10, at) + 1 || bytes.length);
    // An ASCII line fits either, so it joins its neighbours.
    if (!isAscii(line)) {
      const charset = isUtf8(line) ? "UTF-8" : "Latin-1";
      if (charset !== starts.at(-1)?.charset) starts.push({ at: starts.length === 0 ? 0 : at, charset });
    }
    at += line.length;
  }
  return starts.map(({ at, charset }, index) => ({
    text: decode(bytes.subarray(at, starts[index + 1]?.at), charset),
    charset,
  }));
}

export function textOf(runs: readonly Run[]): string {
  return runs.map((run) => run.text).join("");
}

/** The nearest offset at or before `offset` that does not fall inside a UTF-8 character. */
export function characterStart(bytes: Uint8Array, offset: number): number {
  for (let at = offset; at >= 0 && at > offset - 4; at--) {
    if (((bytes[at] ?? 0) & 0xc0) !== 0x80) return at;
  }
  return offset;
}

/** Passes a file's chunks on, with UTF-16 turned into UTF-8, so that lines can be found by their bytes. */
export async function* withoutUtf16(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let first = true;
  for await (const chunk of chunks) {
    const order = first && utf16Of(chunk);
    first = false;
    if (order) decoder = new TextDecoder(order, { ignoreBOM: true });
    yield decoder
      ? Buffer.from(decoder.decode(chunk, { stream: true }))
      : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  }
}

function nodeName(charset: Charset): BufferEncoding {
  if (charset === "UTF-8") return "utf8";
  return charset === "Latin-1" ? "latin1" : "utf16le";
}
