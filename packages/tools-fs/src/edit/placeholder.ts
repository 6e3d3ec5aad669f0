import type { LineChanges } from "../text/change-diff.ts";

/** A placeholder is a few words. This also bounds the work of the patterns. */
const MAX_LINE_CHARACTERS = 200;
/** Documentation, where an example may leave lines out on purpose. */
const PROSE_FILE = /\.(md|mdx|markdown|rst|txt|adoc|org)$/i;

/** A comment in the usual languages, or a remark in brackets, that is a line's whole text. */
const OPENER =
  /^(?:#+|\/{2,}|\{?\/\*+|\*(?= (?:\.{3}|…))|<!--|--+ |;+|%+|::|rem\b|"(?=[^"]*$)|'(?=[^']*$)|\(\*|[[(<](?=.*[\])>]$))/i;
const CLOSER = /(?:\*\/\}?|-->|\*\)|[\])>])$/;
/** The same after code, or as all that a block holds. */
const AFTER_CODE = /\s(?:#|\/\/)\s([^"'`]*)$|\/\*(.*)\*\/|<!--(.*)-->/;
const EMPTIED_BLOCK = /[{[]\s*(?:\.{3}|…);?\s*[}\]],?$|^"?(?:\.{3}|…)"?(?:\s*:.*|,)?$/;
const LEADING_DOTS = /^(?:\.{3}|…|\. \. \.|⋮)/;
const DOTS = /\.{3}|…/;

const PART = /(?:rest|remainder|remaining|existing|previous|original|other|everything|lines? \d+|\d+ (?:\w+ )?lines)/;
const CODE =
  /(?:code|contents?|file|script|lines|functions?|methods?|implementation|logic|config\w*|settings|body|text)/;
const KEPT = /(?:unchanged|unmodified|untouched|the same|as (?:before|is|it was|they were)|omitted|elided|not shown)/;
const STANDS_FOR_LINES = new RegExp(
  [
    `^(?:(?:keep|leave|insert|the|all|your) )*${PART.source}\\b.*\\b(?:${KEPT.source}|same|here|continues?|follows?)$`,
    `^(?:(?:keep|the|all|your) )*${PART.source}(?: of)?(?: \\S+){0,2} ${CODE.source}$`,
    `^(?:\\S+ ){0,3}(?:unchanged|omitted|same as before|(?:remains?|stays?) ${KEPT.source})(?: ${CODE.source}| \\w+ \\w+)?$`,
    `^(?:the rest|rest|keep the rest|snip|truncated|and so on|as before|same as above|\\d+ more lines)$`,
    "^no (?:\\w+ )?changes?(?: \\w+){0,3}$|\\bfor brevity$",
  ].join("|"),
);

/**
 * Finds a new line that stands for code which the change leaves out, such as `# ... rest unchanged ...`. The vaguer the
 * line, the more lines must have been removed for it to count. In a `direct` call it counts only if the wording is
 * clear and the file has shrunk.
 */
export function findPlaceholder(path: string, { removed, added }: LineChanges, direct: boolean): string | undefined {
  const shrinkage = removed - added.length;
  return added
    .filter((line) => line.length <= MAX_LINE_CHARACTERS)
    .map((line) => line.trim())
    .find((line) => {
      const remark = remarkIn(line);
      const words = (remark ?? line).toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
      const dotted = DOTS.test(remark ?? line);
      // Outside a comment, `...rest` is code and "Unchanged" is a heading.
      const isRemark =
        remark !== undefined || (dotted && words.length > 1 && /\s/.test(line) && !/[=(){}"']/.test(line));
      const saysSo = isRemark && STANDS_FOR_LINES.test(words.join(" "));
      if (direct) return saysSo && shrinkage >= 2;
      if (saysSo && dotted) return removed > 0 || !PROSE_FILE.test(path);
      if (saysSo || (isRemark && LEADING_DOTS.test(remark ?? line))) return shrinkage >= 1 || removed >= 3;
      return shrinkage >= 2 && EMPTIED_BLOCK.test(line);
    });
}

function remarkIn(line: string): string | undefined {
  if (OPENER.test(line) && !/^(?:\[\[? |\(\(|\[[^\s.…]*\]$|\(\.{3}\w+\)$|<\/?\w+>$)/.test(line)) {
    return line.replace(OPENER, "").replace(CLOSER, "").trim();
  }
  return AFTER_CODE.exec(line)?.slice(1).join("").trim();
}
