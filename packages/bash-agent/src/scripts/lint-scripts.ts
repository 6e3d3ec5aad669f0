import { clipMiddle, counted, printable, showStep, type Turn } from "@gaia/core";
import { loadLinter } from "@gaia/tools-bash";
import { type CommandContext, type Outcome, outcomeOf } from "../commands/command.ts";
import { warn } from "../workflows/steps.ts";
import { findScripts } from "./find-scripts.ts";

export interface LintScriptsOptions {
  format?: "text" | "json" | "sarif";
  /** Whether a warning or an error among the findings makes the command fail. */
  strict?: boolean;
}

const MAX_NOTE_LENGTH = 2500;
const MAX_FILES_IN_NOTE = 5;

/** Checks scripts, crontabs and units, and shows the report. It fails if a file could not be checked. */
export async function runLint(
  names: readonly string[],
  context: CommandContext,
  { format = "text", strict = false }: LintScriptsOptions,
): Promise<Outcome> {
  const { agent, frontend, signal } = context;
  const { workspace, state } = agent.tools;
  const linter = await loadLinter();
  const files = await findScripts(names, context, { accept: linter.isLintable });
  let passed = true;

  const check = async (turn: Turn): Promise<{ text: string; data: Record<string, unknown>; summary: string }> => {
    const onProgress = (done: number): void =>
      turn.emit({ type: "progress", phase: "scripts", message: `Checked ${done} of ${counted(files.length, "file")}` });
    onProgress(0);
    const paths = files.map(({ path }) => path);
    const found = await linter.lintFiles(workspace, paths, { signal: turn.signal, onProgress });
    const reports = files.map((file, index) => ({ ...file, ...(found[index] as (typeof found)[number]) }));
    const fails = ({ severity }: { severity: string }): boolean => strict && /^(error|warning)$/.test(severity);
    passed = reports.every((report) => !("problem" in report || report.diagnostics.some(fails)));

    // The model's context is small, so it is told about the worst findings rather than the first ones.
    const summary = linter.summaryOf(reports);
    const faulty = reports.flatMap((report) => ("problem" in report || report.diagnostics.length === 0 ? [] : report));
    const room = MAX_NOTE_LENGTH / Math.min(faulty.length, MAX_FILES_IN_NOTE) - 200;
    const worst = faulty
      .slice(0, MAX_FILES_IN_NOTE)
      .flatMap(({ name, diagnostics, text }) => [
        `${printable(name)}:`,
        ...linter.listFindings(diagnostics, room, text),
      ]);
    const told = clipMiddle([summary, ...worst, ...linter.remarksOn(reports)].join("\n"), MAX_NOTE_LENGTH);
    agent.conversation.note(
      `[For your information, I ran a lint of ${clipMiddle(names.join(" "), 500)}. The result:\n${told}]`,
    );

    const data = linter.jsonReport(reports);
    if (format === "text") return { text: linter.textReport(reports), data, summary };
    for (const message of linter.remarksOn(reports)) warn(turn, message);
    return { text: linter.printJson(format === "json" ? data : linter.sarifReport(reports, state.cwd)), data, summary };
  };

  const events = agent.conversation.run(
    async (turn) => {
      const result = { ok: true, ...(await check(turn)) };
      return showStep(turn, "script_lint", { path: names.join(" ") }, async () => ({
        value: { text: result.text },
        result,
      }));
    },
    { signal },
  );
  const outcome = outcomeOf(await frontend.follow(events));
  return outcome === "ok" && !passed ? "failed" : outcome;
}
