import { type InstalledPrograms, plainText, type Workspace } from "@gaia/core";
import type { Dialect } from "./script-kind.ts";
import { type Comment, parseComments } from "./shellcheck-report.ts";
import { readSettings } from "./shellcheck-settings.ts";
import { sourcedFiles } from "./sourced-files.ts";

const MAX_REPORT_BYTES = 32 * 1024 * 1024;
const MAX_REFUSALS = 3;

/** A script to check, as if it were saved at `path`. */
export interface LintJob {
  workspace: Workspace;
  programs: InstalledPrograms;
  path: string;
  text: string;
  signal: AbortSignal;
  timeoutMs: number;
}

export interface ShellCheckRun {
  /** As given, else as the settings have it. */
  dialect: Dialect | undefined;
  comments: Comment[];
  /** Sentences on the files that were not read. */
  refusals: string[];
}

/**
 * ShellCheck gets the script on stdin, decoded, and finds no file by itself: it follows `source` only into files that
 * are named as its input. It runs outside the project, where a version manager's shim could be told what to start.
 */
export async function runShellCheck(program: string, given: Dialect | undefined, job: LintJob): Promise<ShellCheckRun> {
  const { workspace, programs, path, text, signal, timeoutMs } = job;
  const settings = await readSettings(workspace, path);
  const sourced = settings.followsSources ? await sourcedFiles(workspace, job, settings.sourcePaths) : undefined;
  const dialect = given ?? (settings.shell === "zsh" ? undefined : settings.shell);
  const argv = [
    ...[program, "--norc", "--format=json1"],
    ...(dialect ? [`--shell=${dialect}`] : []),
    ...settings.enabled.map((name) => `--enable=${name}`),
    ...(sourced?.folders ?? []).map((folder) => `--source-path=${folder}`),
    ...["-", ...(sourced?.files ?? [])],
  ];
  const options = { cwd: "/", env: programs.env, stdin: text, maxOutputBytes: MAX_REPORT_BYTES };
  const result = await workspace.run(argv, { ...options, signal, timeoutMs });
  if (result.timedOut) throw new Error(`ShellCheck did not finish within ${timeoutMs / 1000} s`);
  const comments = result.exitCode <= 1 ? parseComments(result.stdout) : undefined;
  if (!comments) {
    const said = plainText(result.stderr).trim().slice(0, 300) || "its report is unreadable";
    throw new Error(`ShellCheck failed with exit code ${result.exitCode}: ${said}`);
  }
  return {
    dialect,
    comments: comments.filter(({ file, code }) => file === "-" && !settings.disabled(code)),
    refusals: [...(settings.refusal ? [settings.refusal] : []), ...(sourced?.refusals.slice(0, MAX_REFUSALS) ?? [])],
  };
}
