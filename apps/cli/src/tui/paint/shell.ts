import { ACCENT, BOLD, CAUTION, type Cell, cells, GOOD, MUTED, PLAIN, type Row, type Style } from "./cells.ts";

/** What a line of shell leaves open for the next: a quote, or a here-document with its closing word. */
export interface ShellState {
  quote?: string;
  heredoc?: string;
  /** Whether the line ended in a backslash, so that the next word is not a command's name. */
  continued?: boolean;
}

/** A part of a line that has one style. */
export type ShellToken = readonly [text: string, style: Style];

const KEYWORD: Style = { colour: "magenta" };
const BEFORE_COMMAND = /^(if|then|else|elif|while|until|do|time|!|\{)$/;
const OTHER_KEYWORD = /^(fi|for|done|case|esac|select|function|\[\[|\})$/;
const VARIABLE = String.raw`\$(?:\{[^}]{0,200}\}|[A-Za-z_]\w*|[\d@*#?$!-])`;
const UNQUOTED = String.raw`\s+|${VARIABLE}|<<<|<<-?\s*["'\\]?[A-Za-z_]\w*["']?|\$\(|[<>]&?|[|&;()\`]|(?:\\.?|[^\s|&;()<>"'\`$\\])+|.`;
const WORD = new RegExp(UNQUOTED, "ys");
const IN_DOUBLE_QUOTES = new RegExp(String.raw`${VARIABLE}|(?:\\.?|[^"$\\])+|.`, "ys");
const IN_SINGLE_QUOTES = /[^']+|./sy;

/** Colours one line of shell. It works on half-written scripts, and the tokens always add up to the line. */
export function scanShell(line: string, before: ShellState = {}): { tokens: ShellToken[]; after: ShellState } {
  if (before.heredoc !== undefined)
    return line.trim() === before.heredoc
      ? { tokens: [[line, KEYWORD]], after: {} }
      : { tokens: [[line, GOOD]], after: before };
  const tokens: ShellToken[] = [];
  let { quote } = before;
  let heredoc: string | undefined;
  let atCommand = !before.continued && !quote;
  let assigning = false;
  for (let at = 0; at < line.length; ) {
    const pattern = quote === "'" ? IN_SINGLE_QUOTES : quote ? IN_DOUBLE_QUOTES : WORD;
    pattern.lastIndex = at;
    let text = pattern.exec(line)?.[0] ?? line.slice(at);
    let style = PLAIN;
    if (quote) {
      style = quote === '"' && /^\$./.test(text) ? ACCENT : GOOD;
      if (text === quote) quote = undefined;
    } else if (text.trim() === "") assigning = false;
    else if (text[0] === "#" && /^[\s;]?$/.test(line[at - 1] ?? "")) [text, style] = [line.slice(at), MUTED];
    else if (/^(\$\(|[|&;()`])$/.test(text)) [style, atCommand, assigning] = [KEYWORD, text !== ")", false];
    else if (/^[<>]/.test(text)) {
      style = KEYWORD;
      if (!line.includes("((")) heredoc = /\w+/.exec(text)?.[0] ?? heredoc;
    } else {
      if (text === '"' || text === "'") [quote, style] = [text, GOOD];
      else if (text[0] === "$") style = ACCENT;
      else if (atCommand && /^\w+\+?=/.test(text)) assigning = true;
      else if (atCommand && !assigning) style = BEFORE_COMMAND.test(text) || OTHER_KEYWORD.test(text) ? KEYWORD : BOLD;
      else if (/^--?[A-Za-z]/.test(text)) style = CAUTION;
      else if (text === "]]") style = KEYWORD;
      atCommand &&= assigning || BEFORE_COMMAND.test(text);
    }
    tokens.push([text, style]);
    at += text.length;
  }
  return { tokens, after: { quote, heredoc, continued: line.endsWith("\\") } };
}

export function paintTokens(tokens: readonly ShellToken[]): Cell[] {
  return tokens.flatMap(([text, style]) => cells(text, style));
}

/** The lines of a whole script, coloured. */
export function paintShell(script: string): Row[] {
  let state: ShellState = {};
  return script.split("\n").map((line) => {
    const { tokens, after } = scanShell(line, state);
    state = after;
    return paintTokens(tokens);
  });
}
