const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`/;
const APOSTROPHE = /(?<=\w)'(?=(?:t|s|re|ll|ve|d|m)\b)/g;
const ESCAPE_OR_QUOTED = new RegExp(`\\\\.|${QUOTED.source}`, "g");

/** Whether a text has no line break between other characters, as is so when all of them were escaped twice. */
export function isOneLine(text: string): boolean {
  return !text.trim().includes("\n");
}

/**
 * How often a line in no known language has a `\n` that looks meant as a line break. One in quotes, in a pattern or
 * spoken of in a sentence does not, nor does any in a Windows path or among other backslashes, as in TeX.
 */
export function likelyLineBreaks(line: string): number {
  const escapes = [...line.replace(APOSTROPHE, "_").matchAll(ESCAPE_OR_QUOTED)].filter(([found]) => found[0] === "\\");
  if (/(?:^|[\s=])[A-Z]:\\\w/.test(line) || escapes.some(([found]) => !/[nrt"\\]/.test(found.charAt(1)))) return 0;
  return escapes.filter(({ 0: found, index }) => found === "\\n" && /[^\s/[^]/.test(line.charAt(index - 1))).length;
}

/** A text with one layer of JSON escapes taken off, whether or not all of them were such. */
export function unescaped(text: string): string {
  const meanings: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
  return text.replace(/\\([nrt"\\])/g, (_, letter: string) => meanings[letter] ?? letter);
}

/** The same, but undefined where an escape could belong to the text itself, like the `\n` in `printf 'a\n'`. */
export function surelyUnescaped(text: string): string | undefined {
  const escapes: string[] = text.match(/\\./g) ?? [];
  const quotesEscaped = escapes.includes('\\"');
  if (quotesEscaped && text.replace(/\\./g, "").includes('"')) return undefined;
  // Doubled backslashes are a layer of escapes only if the quotes got one too.
  const others = quotesEscaped ? text.replace(/\\["\\]/g, "_") : text;
  if (/[/[^]\\n|\\\\/.test(others) || others.replace(/^(?:\\t)+|(?:\\r)?\\n(?:\\t)*/g, "").includes("\\")) {
    return undefined;
  }
  const plain = unescaped(text);
  const cutsQuote = (line: string): boolean =>
    /["'`]/.test(line.replace(APOSTROPHE, "_").replace(ESCAPE_OR_QUOTED, ""));
  return plain.split("\n").some(cutsQuote) ? undefined : plain;
}
