import type { Hunk, Workspace } from "@gaia/core";
import { parse } from "unbash";
import { type LintOptions, type LintReport, lintText, prepareLint } from "./lint-script.ts";
import type { ScriptFile } from "./script-file.ts";

const MAX_PART_LENGTH = 6000;
const MAX_EXCERPT_LENGTH = 30_000;
/**
 * These findings depend on the rest of the script: unused or unset variables, unreachable code, a stray `local` or
 * `break`.
 */
const NEEDS_WHOLE_SCRIPT = /^SC(2034|2104|2105|2119|2120|2153|2154|2164|2168|2218|2317|2329)$/;
const REASON = "the script is too long for ShellCheck to check at each change";

interface Range {
  start: number;
  end: number;
}

/** The quick check of a long script: the syntax of all of it, and ShellCheck on the commands that were changed. */
export async function lintChanges(
  workspace: Workspace,
  path: string,
  script: ScriptFile,
  hunks: readonly Hunk[],
  given: LintOptions,
): Promise<LintReport> {
  const options = { ...given, setup: given.setup ?? (await prepareLint(workspace, path)) };
  const { report: syntax } = await lintText(workspace, path, script, { ...options, syntaxOnlyBecause: REASON });
  const changed = addedLines(hunks);
  const broken = syntax.diagnostics.some(({ code }) => code === "syntax");
  if (broken || !options.setup.shellCheck || syntax.shell === "zsh") return syntax;
  const text = excerpt(script.text, changed);
  if (text === undefined) return syntax;
  const { report } = await lintText(workspace, path, { text, faults: [] }, { ...options, shell: syntax.shell });
  // The shell has parsed the whole script, so a parse error here was caused by making the excerpt.
  if (report.diagnostics.some(({ code }) => code === "SC1072")) return syntax;
  const found = report.diagnostics.filter(({ line, code }) => changed.has(line) && !NEEDS_WHOLE_SCRIPT.test(code));
  return {
    ...syntax,
    checker: "shellcheck",
    diagnostics: [...syntax.diagnostics, ...found],
    gaps: ["As it is long, only its syntax and the changed lines were checked."],
  };
}

function addedLines(hunks: readonly Hunk[]): Set<number> {
  const added = hunks.flatMap(({ newStart, lines }) =>
    lines.filter((line) => /^[ +]/.test(line)).flatMap((line, index) => (line[0] === "+" ? newStart + index : [])),
  );
  return new Set(added);
}

/** The commands around some lines, with their line numbers kept. Returns undefined if there are none, or too many. */
function excerpt(text: string, lines: ReadonlySet<number>): string | undefined {
  const changed: Range[] = [];
  let start = 0;
  for (const [index, line] of text.split("\n").entries()) {
    if (lines.has(index + 1)) changed.push({ start, end: start + line.length });
    start += line.length + 1;
  }
  const parts = commandsAt(parse(text), changed).sort((a, b) => a.start - b.start);
  const size = parts.reduce((sum, part) => sum + part.end - part.start, 0);
  if (size === 0 || size > MAX_EXCERPT_LENGTH) return undefined;
  // Comments may hold ShellCheck directives, so the header is kept, and so are comments right above a kept command.
  const header = /^(?:[ \t]*(?:#.*)?\n)*/.exec(text)?.[0] ?? "";
  let result = header;
  let done = header.length;
  for (const part of parts) {
    const skipped = text.slice(done, part.start).split("\n");
    const lastCode = skipped.slice(0, -1).findLastIndex((line) => !/^\s*#/.test(line));
    result += skipped.map((line, at) => (at > lastCode && at < skipped.length - 1 ? line : "")).join("\n");
    result += `${" ".repeat(skipped.at(-1)?.length ?? 0)}${text.slice(Math.max(done, part.start), part.end)}`;
    done = Math.max(done, part.end);
    if (/^[ \t]*[;&]/.test(text.slice(done, done + 20)) && !/&$/.test(result)) result += ";";
  }
  return `${result}\n`;
}

/** The outermost commands that touch a change and are short enough. */
function commandsAt(node: unknown, changed: readonly Range[]): Range[] {
  if (typeof node !== "object" || node === null) return [];
  if ("type" in node && node.type === "Statement" && "pos" in node) {
    const range = { start: Number(node.pos), end: endOfNode(node) };
    if (!changed.some(({ start, end }) => start < range.end && end > range.start)) return [];
    if (range.end - range.start <= MAX_PART_LENGTH) return [range];
  }
  return Object.values(node).flatMap((child) => commandsAt(child, changed));
}

/** The end of a node and all its children. A here-document's text lies after the end of its command. */
function endOfNode(node: object): number {
  const own = "end" in node ? Number(node.end) : 0;
  return Object.values(node).reduce(
    (end, child) => (child && typeof child === "object" ? Math.max(end, endOfNode(child)) : end),
    own,
  );
}
