// Editors differ in whether a buffer's text has the file's byte order mark, carriage returns and last newline.

const BOM = "\uFEFF";

/** A text without those differences. */
export function normalizeText(text: string): string {
  return withoutBom(text).replaceAll("\r\n", "\n").replace(/\n$/, "");
}

export function sameText(a: string, b: string): boolean {
  return normalizeText(a) === normalizeText(b);
}

/** A buffer's text as it would be saved over `saved`: with that file's byte order mark and line ends. */
export function asSaved(buffer: string, saved: string): string {
  const text = withoutBom(buffer);
  const lines = editorStripsCarriageReturns(buffer, saved) ? text.replaceAll("\n", "\r\n") : text;
  return saved.startsWith(BOM) || buffer.startsWith(BOM) ? BOM + lines : lines;
}

/** The reverse of `asSaved`: converts a file's new text to the form that this editor uses for its buffer. */
export function asBuffer(text: string, buffer: string, saved: string): string {
  const lines = editorStripsCarriageReturns(buffer, saved) ? text.replaceAll("\r\n", "\n") : text;
  return buffer.startsWith(BOM) ? lines : withoutBom(lines);
}

function editorStripsCarriageReturns(buffer: string, saved: string): boolean {
  const count = (end: string): number => saved.split(end).length - 1;
  return !buffer.includes("\r\n") && 2 * count("\r\n") > count("\n");
}

function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}
