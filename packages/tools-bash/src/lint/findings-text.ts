import { plainText } from "@gaia/core";
import { SEVERITIES } from "./lint-script.ts";
import type { Diagnostic } from "./script-file.ts";

const MAX_LINES_NAMED = 12;
const MAX_MESSAGE_LENGTH = 300;

/** "2 errors, 1 info". */
export function countFindings(diagnostics: readonly Diagnostic[]): string {
  return SEVERITIES.flatMap((severity) => {
    const count = diagnostics.filter((each) => each.severity === severity).length;
    const plural = count > 1 && (severity === "error" || severity === "warning") ? "s" : "";
    return count > 0 ? `${count} ${severity}${plural}` : [];
  }).join(", ");
}

/** One line for each kind of finding, worst first, within about `limit` characters. */
export function listFindings(diagnostics: readonly Diagnostic[], limit: number): string[] {
  const worstFirst = diagnostics.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const kinds = new Map<string, number[]>();
  for (const { severity, code, message, line } of worstFirst) {
    const kind = `${severity} ${code}: ${plainText(message).slice(0, MAX_MESSAGE_LENGTH).toWellFormed()}`;
    kinds
      .set(kind, kinds.get(kind) ?? [])
      .get(kind)
      ?.push(line);
  }
  const rows: string[] = [];
  let room = limit;
  let left = diagnostics.length;
  for (const [kind, occurrences] of kinds) {
    const lines = [...new Set(occurrences)];
    const more = lines.length > MAX_LINES_NAMED ? ` and ${lines.length - MAX_LINES_NAMED} more` : "";
    const row = `line${lines.length > 1 ? "s" : ""} ${lines.slice(0, MAX_LINES_NAMED).join(", ")}${more}: ${kind}`;
    room -= row.length + 1;
    if (room < 0 && rows.length > 0) return [...rows, `${left} more not shown; fix these first, then run script_lint.`];
    rows.push(row);
    left -= occurrences.length;
  }
  return rows;
}
