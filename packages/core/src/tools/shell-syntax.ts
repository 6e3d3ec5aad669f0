/** Stands in for each character that the shell takes as text. */
const TEXT = "_";
const CLOSERS: Readonly<Record<string, string>> = { '"': '"', "`": "`", "${": "}", "$(": ")", "(": ")" };
const OPENER = /\$[({]|["`(]/y;
const OPENER_IN_STRING = /\$[({]|`/y;
const SINGLE_QUOTED = /'[^']*'?|\$'(?:[^'\\]|\\.)*'?/sy;
const COMMENT = /(?<![^\s(;|])#.*/y;
const REGEX_MATCH = /(?<=\s)=~\s.*?\s\]\]/y;
const HEREDOC = /(?<!<)<<-?[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|\\?([A-Za-z_][\w.-]*))/y;

/**
 * Shell text with its quoted parts, comments, here-documents and escaped characters blanked out, in the same length.
 * An escape keeps its backslash, and a comment becomes all `#`. Unlike a parser, this gets through broken text too.
 */
export function shellSyntax(text: string): string {
  const closers: string[] = [];
  const heredocs: string[] = [];
  const parts: string[] = [];
  let at = 0;
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(text);
  };
  const pass = (length: number, shown: string = TEXT.repeat(length)): void => {
    parts.push(shown);
    at += length;
  };

  while (at < text.length) {
    const character = text.charAt(at);
    const closer = closers.at(-1);
    const inCode = closer !== '"' && closer !== "}";
    const literal = (closer !== '"' && match(SINGLE_QUOTED)) || (inCode && match(REGEX_MATCH));
    const comment = inCode && match(COMMENT);
    const opener = match(closer === '"' ? OPENER_IN_STRING : OPENER)?.[0];
    const heredoc = inCode && match(HEREDOC);
    if (character === "\\") pass(2, (inCode ? "\\" : TEXT) + TEXT);
    else if (literal) pass(literal[0].length);
    else if (comment) pass(comment[0].length, "#".repeat(comment[0].length));
    else if (character === closer) {
      closers.pop();
      pass(1);
    } else if (opener && (inCode || opener !== "(")) {
      closers.push(CLOSERS[opener] as string);
      pass(opener.length);
    } else if (heredoc) {
      heredocs.push(heredoc[1] ?? heredoc[2] ?? heredoc[3] ?? "");
      pass(heredoc[0].length);
    } else {
      pass(1, inCode ? character : TEXT);
      if (character !== "\n" || !inCode) continue;
      for (const delimiter of heredocs.splice(0)) pass(bodyLength(text, at, delimiter));
    }
  }
  return parts.join("").slice(0, text.length);
}

function bodyLength(text: string, start: number, delimiter: string): number {
  let end = start;
  while (end < text.length) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    if (text.slice(end, next).trim() === delimiter) return next - start;
    end = next;
  }
  return end - start;
}
