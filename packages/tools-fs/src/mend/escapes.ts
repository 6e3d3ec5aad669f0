const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`/;
const APOSTROPHE = /(?<=\w)'(?=(?:t|s|re|ll|ve|d|m)\b)/g;
const ESCAPE_OR_QUOTED = new RegExp(`\\\\.|${QUOTED.source}`, "g");

/** Whether a text is a single line, as it is when all of its line breaks were escaped twice. */
export function isOneLine(text: string): boolean {
  return !text.trim().includes("\n");
}

/**
 * Counts the `\n` in a line of unknown language that look meant as line breaks. Those in quotes, in a pattern or
 * mentioned in a sentence do not count. Nor do any in a Windows path, or among other backslashes as in TeX.
 */
export function likelyLineBreaks(line: string): number {
  const escapes = [...line.replace(APOSTROPHE, "_").matchAll(ESCAPE_OR_QUOTED)].filter(([found]) => found[0] === "\\");
  if (/(?:^|[\s=])[A-Z]:\\\w/.test(line) || escapes.some(([found]) => !/[nrt"\\]/.test(found.charAt(1)))) return 0;
  return escapes.filter(({ 0: found, index }) => found === "\\n" && /[^\s/[^]/.test(line.charAt(index - 1))).length;
}

/** Removes one layer of JSON escapes, without checking that each was meant as one. */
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
