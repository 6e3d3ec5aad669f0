/** Quoted text, an escaped character, or a comment. */
const QUOTED_OR_COMMENT = /'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\[\s\S]|(?<=^|\s)#.*/g;
const ALTERNATIVE = /^\s*# *(or|alternatively)\b[\s\S]*/im;
const CONTINUES = /(?:[|{(&;]|(?:^|;\s*)(?:do|then|else))$/;
const OPENS_BLOCK = /(?<=^|[;|&])\s*(?:for|while|until|if|case|switch|begin)(?=\s|$)|\{$/g;
const CLOSES_BLOCK = /(?<=^|;)\s*(?:done|fi|esac|end|\})(?=$|[\s;|<>])/g;

/**
 * A model's code as one line, without comments or a copied prompt sign. What cannot be joined safely, such as a
 * here-document or a quoted line break, keeps its lines and is left for the checks to refuse.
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

  let joined = "";
  let separator = "";
  let depth = 0;
  for (const line of text.split("\n").flatMap((each) => each.trim() || [])) {
    const bare = line.replace(QUOTED_OR_COMMENT, "x");
    const opened = bare.match(OPENS_BLOCK)?.length ?? 0;
    // After `&&`, a `||` or `;` in this line would apply to the earlier lines too.
    if (separator === " && " && opened === 0 && /\|\||;/.test(bare)) return text;
    joined += separator + line;
    depth += opened - (bare.match(CLOSES_BLOCK)?.length ?? 0);
    // A step must not run after the one before it has failed, as with `cd` and then `rm`.
    separator = CONTINUES.test(bare) ? " " : depth > 0 ? "; " : " && ";
  }
  return joined;
}
