import { singleQuoted } from "@gaia/core";

const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Z}]/gu;

/** File text for a reader: LF line ends, no BOM, and a picture (␛) for each control code. */
export function visible(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .replace(CONTROL, pictureOf);
}

export function pictureOf(code: string): string {
  return code < " " ? String.fromCharCode(0x2400 + code.charCodeAt(0)) : code === "\x7f" ? "␡" : "␦";
}

/**
 * Finds a control code in `before` whose picture (␛) is new in `after`. The model has then copied the picture instead
 * of the code.
 */
export function picturedCode(before: string, after: string): string | undefined {
  const pictures = [...new Set(after.match(/[␀-␦]/g))].filter((picture) => !before.includes(picture));
  if (pictures.length === 0) return undefined;
  return [...new Set(before.replaceAll("\r\n", "\n").match(CONTROL))].find((code) =>
    pictures.includes(pictureOf(code)),
  );
}

/** "U+00A0". */
export function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A character in the form of a JSON escape, such as `\u00a0`. */
export function escaped(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A path on one line: as it is, or as a JSON string if it holds something that cannot be seen. */
export function shownPath(path: string): string {
  if (path.search(UNSEEN) < 0 && path === path.trim()) return path;
  return JSON.stringify(path).replace(UNSEEN, escaped);
}

/** A path as one word of a command that a message suggests. */
export function shellWord(path: string): string {
  return /^\/[\w./-]*$/.test(path) ? path : singleQuoted(path);
}
