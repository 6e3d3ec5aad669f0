import { withinTokens } from "@gaia/core";

const MAX_LINE_LENGTH = 400;

/** A range of a script's lines, each with its number in front. */
export interface ScriptPart {
  first: number;
  last: number;
  numbered: string;
}

/**
 * Splits a script into parts of about `room` characters, at a blank line if one is near. With `tokensOf`, `room` is a
 * strict limit in tokens.
 */
export function splitScript(script: string, room: number, tokensOf?: (text: string) => number): ScriptPart[] {
  const lines = script.replace(/\n$/, "").split("\n");
  const shorten = (line: string, length: number): string => `${line.slice(0, length)} [...]`;
  const numbered = lines
    .map((line, index) => `${index + 1}| ${line.length > MAX_LINE_LENGTH ? shorten(line, MAX_LINE_LENGTH) : line}`)
    .map((line) => (tokensOf ? withinTokens(line, room - 1, shorten).toWellFormed() : line));
  const sizes = numbered.map((line) => (tokensOf?.(line) ?? line.length) + 1);
  const fits = (size: number, next: number): boolean => (tokensOf ? size + (sizes[next] ?? 0) <= room : size < room);
  const parts: ScriptPart[] = [];
  for (let start = 0; start < lines.length; ) {
    let end = start;
    let blank = 0;
    for (let size = 0; end < lines.length && (fits(size, end) || end === start); end++) {
      size += sizes[end] ?? 0;
      if (lines[end]?.trim() === "" && size > room * 0.7) blank = end + 1;
    }
    if (end < lines.length && blank > 0) end = blank;
    parts.push({ first: start + 1, last: end, numbered: numbered.slice(start, end).join("\n") });
    start = end;
  }
  return parts;
}
