import { isUtf8 } from "node:buffer";

/** A file that is executable without a `#!` line, which its text alone does not say. */
interface Program {
  path: string;
  text: string;
}

const TAG = "@gaia/bash-tool program";
/** A byte above 127 is held as this plus the byte: half a surrogate pair, which no real text has. */
const ESCAPE = 0xdc00;

/**
 * Adds a file to a record of strings. Bytes that are not UTF-8 are escaped, so that they survive any copy of the
 * record. The executable bit is stored under a symbol key, which a spread copies too.
 */
export function addExactFile(files: Record<string, string>, path: string, bytes: Buffer, executable: boolean): void {
  const escaped = (byte: string): string => String.fromCharCode(ESCAPE + byte.charCodeAt(0));
  const text = isUtf8(bytes) ? bytes.toString() : bytes.toString("latin1").replace(/[\x80-\xff]/g, escaped);
  files[path] = text;
  if (executable && !text.startsWith("#!")) Object.assign(files, { [Symbol(TAG)]: { path, text } satisfies Program });
}

/** The bytes of a file's content, with the escapes of `addExactFile` undone. */
export function exactBytes(content: string | Uint8Array): Buffer {
  const isEscaped = typeof content === "string" && !content.isWellFormed() && !/[^\0-\x7f\udc80-\udcff]/.test(content);
  // Latin-1 keeps the low byte of each code unit.
  return isEscaped ? Buffer.from(content, "latin1") : Buffer.from(content);
}

/** The paths that `addExactFile` marked as executable, unless their text has since been replaced. */
export function markedPrograms(files: Record<string, unknown>): Set<string> {
  const tags = Object.getOwnPropertySymbols(files).filter(({ description }) => description === TAG);
  const found = tags.map((tag) => Reflect.get(files, tag) as Program);
  return new Set(found.filter(({ path, text }) => files[path] === text).map(({ path }) => path));
}
