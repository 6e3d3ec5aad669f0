import { counted, printable, visible } from "@gaia/core";
import { clipLine, countFindings } from "../findings-text.ts";
import type { FileReport } from "../lint-files.ts";
import type { Diagnostic } from "../script-file.ts";

const MAX_LINE_WIDTH = 200;
const MAX_NAMES_OF_A_NOTE = 3;

/** A file's report, with its absolute path and the name to show. */
export type NamedReport = FileReport & { path: string; name: string };

/** The findings in the form that compilers use and editors read, then what was not checked, then the counts. */
export function textReport(reports: readonly NamedReport[]): string {
  const findings = reports.flatMap((report) => {
    if ("problem" in report) return [];
    const lines = report.text.split("\n");
    return report.diagnostics.map((finding) => describeFinding(report.name, finding, lines[finding.line - 1] ?? ""));
  });
  return [...findings, ...remarksOn(reports), summaryOf(reports)].join("\n");
}

/** Sentences on what was not checked, or only in part. A note that many files share is given once. */
export function remarksOn(reports: readonly NamedReport[]): string[] {
  const notes = new Map<string, string[]>();
  const problems: string[] = [];
  for (const report of reports) {
    const name = printable(report.name);
    if ("problem" in report) problems.push(`${name} was not checked: ${report.problem}.`);
    else for (const note of report.notes) notes.set(note, [...(notes.get(note) ?? []), name]);
  }
  const shared = [...notes].map(([note, names]) => {
    const more = names.length > MAX_NAMES_OF_A_NOTE ? ` and ${names.length - MAX_NAMES_OF_A_NOTE} more` : "";
    return `${names.slice(0, MAX_NAMES_OF_A_NOTE).join(", ")}${more}: ${note}`;
  });
  return [...shared, ...problems];
}

/** "Checked 3 files: 1 warning, 2 info." */
export function summaryOf(reports: readonly NamedReport[]): string {
  const checked = reports.flatMap((report) => ("problem" in report ? [] : report));
  if (checked.length === 0) return "Nothing was checked.";
  const none = checked.some(({ checker }) => checker === "syntax") ? "no syntax errors" : "no findings";
  const counts = countFindings(checked.flatMap(({ diagnostics }) => diagnostics)) || none;
  const of = checked.length < reports.length ? `${checked.length} of ` : "";
  return `Checked ${of}${counted(reports.length, "file")}: ${counts}.`;
}

function describeFinding(name: string, { line, column, severity, code, message }: Diagnostic, source: string): string {
  const heading = `${printable(name)}:${line}:${column}: ${severity}: ${message.replaceAll("\n", " ")} [${code}]`;
  if (source.trim() === "") return heading;
  const shown = clipLine(source, column, MAX_LINE_WIDTH);
  // Tabs are kept, so that the mark lines up whatever their width.
  const indent = visible([...shown.text].slice(0, shown.column - 1).join("")).replace(/[^\t]/gu, " ");
  const number = String(line).padStart(5);
  return `${heading}\n${number} | ${visible(shown.text)}\n${" ".repeat(number.length)} | ${indent}^`;
}
