import { clipMiddle, plainText } from "@gaia/core";
import { fenced } from "../prompts/templates.ts";
import { describeChanges } from "./changes.ts";
import type { CheckedScript } from "./check-script.ts";

const MAX_OUTPUT_LINES = 8;

/** Tells the user which checks a script had and how it did. It claims no more than was seen. */
export function describeChecks({ grade, problem, linted, findings, call, run, target }: CheckedScript): string {
  const lint = !linted
    ? "ShellCheck is not installed, so only its syntax was checked."
    : findings.length === 0
      ? "ShellCheck found no problems."
      : `ShellCheck reports ${[...new Set(findings.map(({ code, line }) => `${code} on line ${line}`))].join(", ")}.`;
  const where = `on sample files, as \`${call}\``;
  if (grade === "untried") return `${lint} It is unchecked, and was not run: ${problem}.`;
  if (grade === "doubtful") return `${lint} It is unchecked: ${call ? `it was tried ${where}, but ` : ""}${problem}.`;
  if (grade !== "passed") return call ? `It failed when tried ${where}: ${problem}.` : `It failed: ${problem}.`;
  const changes = describeChanges(run?.changes ?? []);
  const here = target ? ` here, not on ${target}` : "";
  return `${lint} It ran without errors in a sandbox${here}, ${where}, and ${changes || "changed no file"}.`;
}

/** The start of what a script printed in its trial, for the user to judge. It is empty if nothing was printed. */
export function describeOutput({ run }: CheckedScript): string {
  const lines = plainText(run?.stdout.replaceAll("\0", "\n") ?? "")
    .trimEnd()
    .split("\n");
  if (lines.join("") === "") return "";
  const shown = [...lines.slice(0, MAX_OUTPUT_LINES), ...(lines.length > MAX_OUTPUT_LINES ? ["..."] : [])];
  return `There it printed:\n\n${fenced(clipMiddle(shown.join("\n"), 1000), "text")}`;
}
