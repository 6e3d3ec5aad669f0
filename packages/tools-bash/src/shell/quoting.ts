import { toByteString } from "@gaia/core";

/** Bytes, one to a character. Shell state is kept like this, since it need not be valid in any encoding. */
export type ByteString = string;

const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** One bash word in printable ASCII, which reads the same in every locale. */
export function quoteBytes(bytes: ByteString): string {
  const hex = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `$'${bytes.replace(/[^ -~]|['\\!]/g, hex)}'`;
}

export function quote(text: string): string {
  return quoteBytes(toByteString(text));
}

/** The value of a scalar as `declare -p` prints it. */
export function unquote(word: ByteString): ByteString {
  if (word.startsWith('"')) return word.slice(1, -1).replace(/\\([$`"\\])/g, "$1");
  if (!word.startsWith("$'")) return word;
  return word
    .slice(2, -1)
    .replace(/\\(?:([0-7]{1,3})|(.))/gs, (_, octal: string | undefined, letter: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
}
