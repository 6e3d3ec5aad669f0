import { clipMiddle, counted, fromByteString, isInside, printable } from "@gaia/core";
import { relative } from "@gaia/core/path";
import type { ScriptCoverage } from "@gaia/tools-bash";
import { codeSpan, fenced } from "../prompts/templates.ts";
import { type FileResult, lineCoverage, type MutantResult, type SuiteResult } from "./check-tests.ts";

const MAX_LINES_SHOWN = 10;

/** Each test's result, with what the failed ones printed. */
export function describeResults(files: readonly FileResult[]): string {
  const sections = files.map(({ tests, run, result }) => {
    const {
      passed,
      skipped,
      not_run: unreached,
      notes,
    } = result.data as { passed: number; skipped: number; not_run: number; notes: string[] };
    const lines = run.tests.map(({ name, status, output }) => {
      const detail =
        status === "failed" && output ? `\n\n${fenced(clipMiddle(output, 1000)).replace(/^/gm, "  ")}\n` : "";
      return `- ${status}: ${name}${detail}`;
    });
    const others = `${skipped ? `, ${skipped} skipped` : ""}${unreached ? `, ${unreached} never reached` : ""}`;
    const heading = `${passed}/${run.tests.length + unreached} tests passed${others} in ${printable(tests.name)}`;
    return [
      heading,
      lines.join("\n").trimEnd(),
      ...notes.map((note) => note.replace("Raise timeout_ms, or look", "Look")),
    ].join("\n\n");
  });
  if (files.some(({ result }) => Number(result.data.failed) > 0)) {
    sections.push(
      "A failure means that the script or the test's expectation is wrong; neither was changed to hide it.",
    );
  }
  return sections.join("\n\n");
}

/** Reports the coverage of `subject` with its uncovered lines, and that of the other scripts that the tests ran. */
export function describeCoverage({ coverage, notes }: SuiteResult, subject: string | undefined, cwd: string): string {
  const shown = coverage.filter(
    ({ path, commands, unmeasured }) => path === subject || unmeasured || commands.some(({ ran }) => ran),
  );
  const sections = shown.map((script) => describeScript(script, cwd, script.path === subject || shown.length === 1));
  if (sections.length === 0 && notes.length === 0) {
    sections.push("There is no line coverage: the tests ran no shell script of the project that they name.");
  }
  return [...sections, ...notes].join("\n\n");
}

function describeScript(script: ScriptCoverage, cwd: string, withCode: boolean): string {
  const name = displayName(script.path, cwd);
  if (script.unmeasured) return `There is no line coverage of ${name}: ${script.unmeasured}.`;
  const { total, missed } = lineCoverage(script);
  if (total === 0) return `${name} has no line that can run.`;
  const reached = total - missed.length;
  const heading = `Line coverage of ${name}: ${reached} of ${counted(total, "line")} (${Math.floor((100 * reached) / total)}%).`;
  if (missed.length === 0) return heading;
  if (reached === 0)
    return `${heading} The tests never ran it. They run on a copy, so they must not name it by an absolute path.`;
  const lines = fromByteString(script.source).split("\n");
  const code = missed
    .slice(0, MAX_LINES_SHOWN)
    .map((line) => `${line}| ${lines[line - 1]?.trim().slice(0, 100).toWellFormed()}`);
  if (missed.length > code.length) code.push(`and ${missed.length - code.length} more`);
  return `${heading} Not reached: ${ranges(script, missed)}.${withCode ? `\n\n${fenced(code.join("\n"))}` : ""}`;
}

/** Formats lines as ranges, such as "4, 9-15". A range continues over lines that cannot run, such as comments. */
function ranges({ commands }: ScriptCoverage, missed: readonly number[]): string {
  const isMissed = new Set(missed);
  const groups: number[][] = [[]];
  for (const line of [...new Set(commands.map((each) => each.line))].sort((a, b) => a - b)) {
    if (isMissed.has(line)) groups.at(-1)?.push(line);
    else groups.push([]);
  }
  return groups.flatMap((group) => (group.length > 1 ? `${group[0]}-${group.at(-1)}` : group.map(String))).join(", ");
}

/** Reports which faults the tests caught, starting with those that they missed. */
export function describeMutants(results: readonly MutantResult[], sandboxed: boolean, cwd: string): string {
  const limit = sandboxed ? "" : " With no sandbox, only messages and exit codes outside functions are changed.";
  if (results.length === 0) return `No fault could be put into the lines that were reached.${limit}`;
  const caught = results.filter(({ caughtBy }) => caughtBy !== undefined);
  const rows = [...results.filter((each) => !caught.includes(each)), ...caught].map(({ mutant, caughtBy }) => {
    const fault = `${displayName(mutant.path, cwd)}:${mutant.line} ${codeSpan(mutant.code.slice(0, 60).toWellFormed())}: ${mutant.change}`;
    return caughtBy === undefined ? `- survived: ${fault}` : `- caught: ${fault} ("${caughtBy}" failed)`;
  });
  return `The tests caught ${caught.length} of ${counted(results.length, "fault")} put into a copy.${limit}\n\n${rows.join("\n")}`;
}

function displayName(path: string, cwd: string): string {
  return printable(isInside(cwd, path) ? relative(cwd, path) : path);
}
