import { defineTool, describeError, planRead, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import * as z from "zod";
import { countFindings, listFindings } from "../lint/findings-text.ts";
import { type LintReport, lintScript, SEVERITIES } from "../lint/lint-script.ts";
import { DIALECTS, dialectNamed } from "../lint/script-kind.ts";

const TIMEOUT_MS = 60_000;
const MAX_DIAGNOSTICS = 500;

/** Makes script_lint. */
export function scriptLintTool(): Tool {
  return defineTool({
    name: "script_lint",
    kind: "read",
    description:
      "Check a shell script or BATS file with ShellCheck, without running it. Bashisms in an sh script come with " +
      "the POSIX replacement. Without ShellCheck, and for zsh, only the syntax is checked and the result says so.",
    brief: "ShellCheck a script. shell=sh checks it for POSIX.",
    policy: "allow",
    otherNames: ["shellcheck", "lint_script", "check_script"],
    aliases: {
      file: "path",
      file_path: "path",
      filename: "path",
      script: "path",
      script_path: "path",
      dialect: "shell",
    },
    input: z.object({
      path: z.string().min(1).describe("The script, up to 1 MiB."),
      shell: z
        .string()
        .optional()
        .describe("sh, bash, dash, ksh, zsh or bats. Defaults to what the shebang or the name says."),
    }),
    output: () =>
      z.object({
        path: z.string(),
        shell: z.enum(DIALECTS),
        checker: z.enum(["shellcheck", "syntax"]).describe("`syntax` means that only the shell's -n ran."),
        clean: z.boolean().describe("True only when ShellCheck ran and nothing was found."),
        diagnostics: z.array(
          z.object({
            line: z.int(),
            column: z.int(),
            severity: z.enum(SEVERITIES),
            code: z.string(),
            message: z.string(),
          }),
        ),
        total: z.int().describe(`All findings; \`diagnostics\` holds the worst ${MAX_DIAGNOSTICS}.`),
        notes: z.array(z.string()),
      }),
    async plan({ path, shell: given }, context) {
      const { workspace, state, signal, textLimit } = context;
      const shell = given ? dialectNamed(given) : undefined;
      if (given && !shell) {
        return toolFailure(
          `Unknown shell ${JSON.stringify(given)}. Use one of ${DIALECTS.join(", ")}, or leave it out.`,
        );
      }
      const file = state.resolve(path);
      return planRead(context, [file], async () => {
        try {
          const report = await lintScript(workspace, file, { shell, signal, timeoutMs: TIMEOUT_MS });
          return present(path, report, textLimit);
        } catch (error) {
          signal.throwIfAborted();
          return toolFailure(`${path} was not checked: ${describeError(error)}.`, { path });
        }
      });
    },
  });
}

function present(path: string, report: LintReport, textLimit: number): ToolResult {
  const { shell, checker, assumption, gaps, diagnostics: all } = report;
  const notes = [...(assumption ? [assumption] : []), ...gaps];
  const clean = checker === "shellcheck" && all.length === 0;
  const summary = countFindings(all) || (clean ? "no findings" : "no syntax errors");
  const heading = [`${path} (${checker === "shellcheck" ? "ShellCheck, " : ""}${shell}): ${summary}.`, ...notes].join(
    "\n",
  );
  const rank = (severity: (typeof SEVERITIES)[number]): number => SEVERITIES.indexOf(severity);
  const worst = new Set(all.toSorted((a, b) => rank(a.severity) - rank(b.severity)).slice(0, MAX_DIAGNOSTICS));
  const diagnostics = all.filter((each) => worst.has(each));
  return {
    ok: true,
    data: { path, shell, checker, clean, diagnostics, total: all.length, notes },
    text: [heading, ...listFindings(all, textLimit - heading.length - 80, report.text)].join("\n"),
    summary: checker === "shellcheck" ? summary : `${summary} (syntax check only)`,
  };
}
