import { isUtf8 } from "node:buffer";
import { decoderFor, hasBom } from "@gaia/core";
import { scriptFrom } from "../lint/script-file.ts";

/** A script's text with LF line ends. `encode` restores the file's own encoding, byte order mark and line ends. */
export interface SavedText {
  text: string;
  encode(text: string): Buffer;
}

/** Throws, with the cause, for a file that could not be written back as it was. */
export function savedText(bytes: Buffer): SavedText {
  scriptFrom(bytes);
  if (decoderFor(bytes).encoding !== "utf-8") throw new Error("it is saved as UTF-16. Save it as UTF-8 (iconv)");
  const mark = bytes.subarray(0, hasBom(bytes) ? 3 : 0);
  // Latin-1 gives each byte a character, so it keeps the bytes of any encoding.
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const saved = bytes.subarray(mark.length).toString(encoding);
  const ending = saved.includes("\r\n") ? "\r\n" : saved.includes("\r") && !saved.includes("\n") ? "\r" : "\n";
  const encode = (text: string): Buffer => Buffer.concat([mark, Buffer.from(text.replaceAll("\n", ending), encoding)]);
  const text = saved.replaceAll(ending, "\n");
  if (!encode(text).equals(bytes)) throw new Error("it mixes CRLF and LF line ends. Convert it to LF (dos2unix)");
  return { text, encode };
}
