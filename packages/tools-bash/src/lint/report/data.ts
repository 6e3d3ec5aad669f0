import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { pathToBytes } from "@gaia/core";
import { isAbsolute } from "@gaia/core/path";
import { clipLine } from "../findings-text.ts";
import { SEVERITIES } from "../shellcheck-report.ts";
import type { NamedReport } from "./text.ts";

const MAX_SOURCE_LENGTH = 1000;
const SARIF_LEVELS = { error: "error", warning: "warning", info: "note", style: "note" } as const;

/** The report for programs: each file with its findings, and the counts. */
export function jsonReport(reports: readonly NamedReport[]): Record<string, unknown> {
  const files = reports.map((report) => {
    if ("problem" in report) return { path: report.name, error: report.problem, diagnostics: [] };
    const { name, language, checker, notes } = report;
    const lines = report.text.split("\n");
    const diagnostics = report.diagnostics.map((finding) => ({
      ...finding,
      source: clipLine(lines[finding.line - 1] ?? "", finding.column, MAX_SOURCE_LENGTH).text,
    }));
    return { path: name, language, checker, diagnostics, notes };
  });
  const levels = files.flatMap(({ diagnostics }) => diagnostics.map(({ severity }) => severity));
  const counts = SEVERITIES.map((severity) => [severity, levels.filter((level) => level === severity).length]);
  return { files, counts: Object.fromEntries(counts) };
}

/** The report in SARIF 2.1.0, which code scanning services read. Relative names are from `folder`. */
export function sarifReport(reports: readonly NamedReport[], folder: string): Record<string, unknown> {
  const codes = reports.flatMap((report) => ("problem" in report ? [] : report.diagnostics.map(({ code }) => code)));
  const rules = [...new Set(codes)].sort();
  const results = reports.flatMap((report) => {
    if ("problem" in report) return [];
    const lines = report.text.split("\n");
    return report.diagnostics.map(({ line, column, severity, code, message }) => {
      const source = lines[line - 1] ?? "";
      const context = source.length <= MAX_SOURCE_LENGTH && {
        contextRegion: { startLine: line, snippet: { text: source } },
      };
      const region = { startLine: line, startColumn: column };
      return {
        ruleId: code,
        ruleIndex: rules.indexOf(code),
        level: SARIF_LEVELS[severity],
        message: { text: message },
        locations: [{ physicalLocation: { artifactLocation: locationOf(report), region, ...context } }],
      };
    });
  });
  const notifications = reports.flatMap((report) => {
    const locations = [{ physicalLocation: { artifactLocation: locationOf(report) } }];
    if ("problem" in report) return { level: "error", message: { text: `Not checked: ${report.problem}.` }, locations };
    return report.notes.map((text) => ({ level: "warning", message: { text }, locations }));
  });
  const rule = (id: string): object => ({
    id,
    ...(/^SC\d+$/.test(id) && { helpUri: `https://www.shellcheck.net/wiki/${id}` }),
  });
  const executionSuccessful = !reports.some((report) => "problem" in report);
  const run = {
    tool: { driver: { name: "gaia-bash", rules: rules.map(rule) } },
    invocations: [{ executionSuccessful, toolExecutionNotifications: notifications }],
    originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(folder).href.replace(/\/?$/, "/") } },
    columnKind: "unicodeCodePoints",
    results,
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}

/** Prints JSON with the characters that could control a terminal escaped, so that it is safe to show. */
export function printJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped);
}

function locationOf({ name }: NamedReport): object {
  if (isAbsolute(name)) return { uri: pathToFileURL(name).href };
  const bytes = Buffer.from(pathToBytes(name.replaceAll(sep, "/"))).toString("latin1");
  const uri = bytes.replace(
    /[^\w./~-]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
  return { uri, uriBaseId: "SRCROOT" };
}
