import type { Workspace } from "@gaia/core";
import { basename, resolve } from "@gaia/core/path";
import { applyFixes } from "./apply-fixes.ts";
import { type LintReport, lintText } from "./lint-script.ts";
import { type Diagnostic, scriptFrom } from "./script-file.ts";

const TIMEOUT_MS = 30_000;
const MAX_ROUNDS = 6;

export interface CheckScriptTextOptions {
  /** The script's file name or path, which tells the dialect if no shebang does. */
  name: string;
  signal?: AbortSignal;
  /** First applies ShellCheck's own fixes, adds `-r` to `read`, and converts line endings. */
  fix?: boolean;
}

/** A script's text, after any fixes, and what is still wrong with it. */
export interface CheckedScript {
  text: string;
  /** `syntax` means that only the shell's `-n` ran. */
  checker: "shellcheck" | "syntax";
  diagnostics: Diagnostic[];
}

/** Lints a script that is not saved, and runs none of it. Rejects, with the cause, when no check could be made. */
export async function checkScriptText(
  workspace: Workspace,
  text: string,
  { name, signal = new AbortController().signal, fix = false }: CheckScriptTextOptions,
): Promise<CheckedScript> {
  const path = resolve(workspace.root, /^\.{0,2}$/.test(basename(name)) ? "script" : name);
  const lint = (draft: string): ReturnType<typeof lintText> =>
    lintText(workspace, path, scriptFrom(Buffer.from(draft)), { isScript: true, signal, timeoutMs: TIMEOUT_MS });
  let current = fix ? scriptFrom(Buffer.from(text)).text : text;
  let checked = await lint(current);
  for (let round = 0; fix && round < MAX_ROUNDS; round += 1) {
    const fixed = applyFixes(current, checked.comments);
    if (fixed === current) break;
    const next = await lint(fixed);
    if (parseErrors(next.report) > parseErrors(checked.report)) break;
    [current, checked] = [fixed, next];
  }
  return { text: current, checker: checked.report.checker, diagnostics: checked.report.diagnostics };
}

function parseErrors({ diagnostics }: LintReport): number {
  return diagnostics.filter(({ severity, code }) => severity === "error" && code.startsWith("SC1")).length;
}
