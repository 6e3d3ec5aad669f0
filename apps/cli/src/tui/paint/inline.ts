import { Lexer, type MarkedToken, type Token } from "marked";
import { ACCENT, type Cell, cells, MUTED, PLAIN, type Style } from "./cells.ts";

/** Styles a line of Markdown. Markup that could be shell text (globs, tildes, backslashes, tags) stays as written. */
export function paintInline(text: string, style: Style = PLAIN): Cell[] {
  return /[*_`[]/.test(text) ? paintAll(Lexer.lexInline(text), style) : cells(text, style);
}

function paintAll(tokens: readonly Token[], style: Style): Cell[] {
  return (tokens as MarkedToken[]).flatMap((token, index) => {
    const before = tokens[index - 1]?.raw.at(-1) ?? " ";
    const after = tokens[index + 1]?.raw.slice(0, 2) ?? " ";
    const standsAlone = /[\s("]/.test(before) && !/^(\w|\/|\.\w)/.test(after);
    if (token.type === "codespan") return cells(token.text, { ...style, ...ACCENT });
    if (token.type === "strong" && token.raw[0] === "*" && !/^\/|\/$/.test(token.text))
      return paintAll(token.tokens, { ...style, bold: true });
    if (token.type === "em" && standsAlone && /^[*_]\p{L}.*[^/.]\.?[*_]$/u.test(token.raw))
      return paintAll(token.tokens, { ...style, underline: true });
    if (token.type === "link" && token.raw[0] === "[" && /^\w+:\/\//.test(token.href))
      return [...paintAll(token.tokens, { ...style, underline: true }), ...cells(` (${token.href})`, MUTED)];
    return cells(token.raw, style);
  });
}
