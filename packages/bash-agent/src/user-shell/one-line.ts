/** Quoted text, an escaped character, or a comment. */
const QUOTED_OR_COMMENT = /'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\[\s\S]|(?<=^|\s)#.*/g;
const ALTERNATIVE = /^\s*# *(or|alternatively)\b[\s\S]*/im;
const CONTINUES = /(?:[|{(]|&&|(?<!\\);|(?:^|;\s*)(?:do|then|else))$|[^&]&$/;
const CLOSES_BLOCK = /^(done|fi|esac|end|\})(?=$|[\s;|<>])/;

/**
 * A model's code as one line, without comments or a copied prompt sign. A here-document or a quoted line break cannot
 * be joined, and is left for the checks to refuse.
 */
export function onOneLine(code: string): string {
  const text = code
    .replaceAll("\r\n", "\n")
    .replace(/^\$ /gm, "")
    .replace(ALTERNATIVE, "")
    .replace(QUOTED_OR_COMMENT, (found) => (found.startsWith("#") || found === "\\\n" ? "" : found))
    .trim();
  const quotedBreak = text.match(QUOTED_OR_COMMENT)?.some((found) => found.includes("\n"));
  if (quotedBreak || /(?<!<)<<(?!<)/.test(text)) return text;
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  // Outside a block, a step must not run after the one before it has failed, as with `cd` and then `rm`.
  const separator = lines.some((line) => CLOSES_BLOCK.test(line)) ? "; " : " && ";
  return lines
    .map((line, index) => line + (index === lines.length - 1 ? "" : CONTINUES.test(line) ? " " : separator))
    .join("");
}
