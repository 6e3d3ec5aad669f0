import { plainText } from "@gaia/core";
import { SEVERITIES } from "./lint-script.ts";
import type { Diagnostic } from "./script-file.ts";

const MAX_LINES_NAMED = 12;
const MAX_MESSAGE_LENGTH = 300;
const MAX_QUOTE_LENGTH = 120;

/** Counts findings by severity, as in "2 errors, 1 info". */
export function countFindings(diagnostics: readonly Diagnostic[]): string {
  return SEVERITIES.flatMap((severity) => {
    const count = diagnostics.filter((each) => each.severity === severity).length;
    const plural = count > 1 && (severity === "error" || severity === "warning") ? "s" : "";
    return count > 0 ? `${count} ${severity}${plural}` : [];
  }).join(", ");
}

/**
 * Lists each kind of finding on one line, worst first, within about `limit` characters. With the script's text, it also
 * quotes the lines concerned, since a model cannot count to line 212. The first is always quoted, and others if they
 * fit.
 */
export function listFindings(diagnostics: readonly Diagnostic[], limit: number, text?: string): string[] {
  const worstFirst = diagnostics.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const kinds = new Map<string, Diagnostic[]>();
  for (const finding of worstFirst) {
    const { severity, code, message } = finding;
    const kind = `${severity} ${code}: ${plainText(message).slice(0, MAX_MESSAGE_LENGTH).toWellFormed()}`;
    kinds
      .set(kind, kinds.get(kind) ?? [])
      .get(kind)
      ?.push(finding);
  }
  const source = text?.split("\n");
  const groups: { rows: string[]; spare: string[] }[] = [];
  let room = limit;
  let left = diagnostics.length;
  for (const [kind, occurrences] of kinds) {
    const all = [...new Map(occurrences.map((each) => [each.line, each])).values()];
    const named = all.slice(0, MAX_LINES_NAMED);
    const more = all.length > named.length ? ` and ${all.length - named.length} more` : "";
    const heading = `line${all.length > 1 ? "s" : ""} ${named.map(({ line }) => line).join(", ")}${more}: ${kind}`;
    const quotes = named.flatMap(({ line, column }) => {
      const quoted = plainText(clipLine(source?.[line - 1] ?? "", column, MAX_QUOTE_LENGTH).text).trim();
      return quoted === "" ? [] : `  ${line}: ${quoted}`;
    });
    const rows = [heading, ...quotes.slice(0, 1)];
    const size = rows.join("\n").length + 1;
    if (size > room && groups.length > 0) break;
    groups.push({ rows, spare: quotes.slice(1) });
    room -= size;
    left -= occurrences.length;
  }
  for (const { rows, spare } of groups) {
    for (const quote of spare) {
      room -= quote.length + 1;
      if (room >= 0) rows.push(quote);
    }
  }
  const rest = left > 0 ? [`${left} more not shown; fix these first, then run script_lint.`] : [];
  return [...groups.flatMap(({ rows }) => rows), ...rest];
}

/** Cuts a line to `width` characters around a column, and returns that column's new position. */
export function clipLine(line: string, column: number, width: number): { text: string; column: number } {
  if (line.length <= width) return { text: line, column };
  // A character is one or two code units, so this much of even a huge line is enough.
  const characters = [...line.slice(0, 2 * (column + width))];
  const start = column < width * 0.75 ? 0 : column - Math.floor(width / 2);
  const [before, after] = [start > 0 ? "…" : "", characters.length > start + width ? "…" : ""];
  return {
    text: before + characters.slice(start, start + width).join("") + after,
    column: column - start + before.length,
  };
}
