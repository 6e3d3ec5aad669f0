import { pathToBytes } from "@gaia/core";

/** Text is one word, and bytes are a word that `printf %b` turns back into them. */
export type Argument = string | number | Uint8Array;

/** Bash source. A template literal cannot hold bash's own `${…}`, so that is written `@{…}`. */
export function bash(parts: TemplateStringsArray, ...values: unknown[]): string {
  return String.raw(parts, ...values).replaceAll("@{", "${");
}

/** Quotes words into one bash command, in which none is expanded. Each character of the result stands for one byte. */
export function commandLine(words: readonly Argument[]): string {
  return words.map(quote).join(" ");
}

/**
 * Prepares the result of `commandLine` to be an argument of another command, for `eval`, without its bytes being
 * encoded twice.
 */
export function verbatim(line: string): string {
  return line.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}

// Bash uses the bytes 1 and 127 to mark quoting, and some versions lose them on the way through `read` and `eval`.
function quote(word: Argument): string {
  if (typeof word === "number") return String(word);
  if (typeof word !== "string") {
    const text = Buffer.from(word.buffer, word.byteOffset, word.length).toString("latin1");
    return `'${text.replace(/[\0\x01\x7f'\\]/g, (byte) => `\\0${octal(byte)}`)}'`;
  }
  if (word.includes("\0")) {
    throw Object.assign(new Error("a path or an argument cannot hold a NUL byte"), { code: "ERR_INVALID_ARG_VALUE" });
  }
  const text = pathToBytes(word).toString("latin1");
  return `'${text.replace(/['\x01\x7f]/g, (byte) => `'$'\\${octal(byte)}''`)}'`;
}

function octal(byte: string): string {
  return byte.charCodeAt(0).toString(8).padStart(3, "0");
}
