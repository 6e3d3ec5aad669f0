import { decodeText } from "@gaia/core";

// A file's name is bytes, and need not be UTF-8. A "raw" string holds one byte in each character, so it loses none.

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

export function rawBytes(raw: string): Buffer {
  return Buffer.from(raw, "latin1");
}

/** A raw string as text. The slash keeps the start of a name from being taken for a byte order mark. */
export function fromRaw(raw: string): string {
  return decodeText(rawBytes(`/${raw}`)).slice(1);
}

/** Raw strings as input for git's `-z` options. */
export function nulTerminated(raws: readonly string[]): Buffer {
  return rawBytes(raws.map((raw) => `${raw}\0`).join(""));
}

/** Undoes the C-style quoting that git gives to odd names. */
export function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
