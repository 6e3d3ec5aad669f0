import { basename, dirname, extname, join } from "node:path";
import { type InstalledPrograms, installedPrograms, plainText, type Workspace } from "@gaia/core";
import { withScratchFolder } from "../analysis/scratch-folder.ts";
import { parseWith } from "./check-syntax.ts";
import { posixReplacement } from "./posix-replacements.ts";
import {
  type Diagnostic,
  type Dialect,
  dialectByName,
  dialectNamed,
  interpreterOf,
  readScript,
  type ScriptFile,
} from "./script-file.ts";
import { type Comment, parseComments } from "./shellcheck-report.ts";

export { SEVERITIES } from "./shellcheck-report.ts";

const MAX_REPORT_BYTES = 32 * 1024 * 1024;
const INSTALL = "ShellCheck is not installed (apt install shellcheck, dnf install ShellCheck, brew install shellcheck)";

export interface LintReport {
  shell: Dialect;
  /** `syntax` means that only the shell's `-n` ran. */
  checker: "shellcheck" | "syntax";
  /** In the order of the file. */
  diagnostics: Diagnostic[];
  /** What was assumed, or left unchecked. */
  notes: string[];
}

export interface LintOptions {
  shell?: Dialect;
  signal: AbortSignal;
  timeoutMs: number;
}

interface Job extends LintOptions {
  workspace: Workspace;
  programs: InstalledPrograms;
  path: string;
  text: string;
}

/** Checks a script without running anything of it. Throws, with the cause, when no check could be made. */
export async function lintScript(workspace: Workspace, path: string, options: LintOptions): Promise<LintReport> {
  return (await lintText(workspace, path, await readScript(workspace, path), options)).report;
}

/** Checks a script as if it were saved at `path`. `comments` is ShellCheck's own report, with its fixes. */
export async function lintText(
  workspace: Workspace,
  path: string,
  { text, faults }: ScriptFile,
  options: LintOptions,
): Promise<{ report: LintReport; comments: Comment[] }> {
  const job = { ...options, workspace, path, text, programs: await installedPrograms(workspace) };
  const stated = options.shell ?? statedDialect(path, text);
  const shell = stated ?? "bash";
  const notes = stated ? [] : ["It has no shebang, so it was checked as bash."];
  const shellcheck = shell === "zsh" ? undefined : await job.programs.find("shellcheck");
  const comments = shellcheck ? await runShellCheck(shellcheck, stated, job) : [];
  let found = comments.map((comment) => diagnosticOf(comment, stated));
  if (!shellcheck) {
    const gap = shell === "zsh" ? "ShellCheck cannot check zsh" : INSTALL;
    const check = await syntaxOnly(shell, job);
    if (!check) throw new Error(`${gap}, and ${shell} is not installed for a syntax check`);
    found = check.diagnostics;
    notes.push(`Only the syntax was checked (${check.shell} -n): ${gap}.`);
  }
  const diagnostics = [...faults, ...found].sort((a, b) => a.line - b.line || a.column - b.column);
  return { report: { shell, checker: shellcheck ? "shellcheck" : "syntax", diagnostics, notes }, comments };
}

function statedDialect(path: string, text: string): Dialect | undefined {
  const byName = dialectByName(path);
  if (byName === "bats") return byName;
  const header = /^(?:[ \t]*(?:#.*)?\n){0,50}/.exec(text)?.[0] ?? "";
  const named = /^\s*#\s*shellcheck\s.*\bshell=(\w+)/m.exec(header)?.[1] ?? interpreterOf(text);
  const dialect = named === undefined ? byName : dialectNamed(named);
  if (named !== undefined && !dialect) throw new Error(`it is a ${named} script, not sh, bash, dash, ksh or zsh`);
  const extension = extname(path).toLowerCase();
  if (!dialect && extension) throw new Error(`it has no shebang and ${extension} is not a script's extension`);
  return named === undefined && extension === ".sh" ? undefined : dialect;
}

async function runShellCheck(program: string, dialect: Dialect | undefined, job: Job): Promise<Comment[]> {
  const { workspace, programs, path, text, signal, timeoutMs } = job;
  // The script goes in on stdin, decoded; ShellCheck then looks for .shellcheckrc from its working folder up.
  const argv = [program, "--format=json1", ...(dialect ? [`--shell=${dialect}`] : []), "-"];
  const options = { cwd: dirname(path), env: programs.env, stdin: text, maxOutputBytes: MAX_REPORT_BYTES };
  const result = await workspace.run(argv, { ...options, signal, timeoutMs });
  if (result.timedOut) throw new Error(`ShellCheck did not finish within ${timeoutMs / 1000} s`);
  const comments = result.exitCode <= 1 ? parseComments(result.stdout) : undefined;
  if (!comments) {
    const said = plainText(result.stderr).trim().slice(0, 300) || "its report is unreadable";
    throw new Error(`ShellCheck failed with exit code ${result.exitCode}: ${said}`);
  }
  return comments;
}

function diagnosticOf({ line, column, level, code, message }: Comment, dialect: Dialect | undefined): Diagnostic {
  const replacement = dialect === "sh" || dialect === "dash" ? posixReplacement(code, message) : undefined;
  const full = replacement ? `${message} POSIX: ${replacement}` : message;
  return { line, column, severity: level, code: `SC${code}`, message: full };
}

async function syntaxOnly(
  dialect: Dialect,
  job: Job,
): Promise<{ shell: string; diagnostics: Diagnostic[] } | undefined> {
  const strictest = (await job.programs.find("dash")) ? "dash" : "sh";
  const shell = dialect === "bats" ? "bash" : dialect === "sh" ? strictest : dialect;
  const text = dialect === "bats" ? job.text.replace(/^([ \t]*)@test\s.*?\s\{(?=\s|$)/gm, "$1t() {") : job.text;
  const { status, output } = await withScratchFolder(job.workspace, async (folder) => {
    const path = join(folder, basename(job.path));
    await job.workspace.write(path, Buffer.from(text));
    return parseWith(shell, { path, text }, job);
  });
  if (status === "not_installed") return undefined;
  if (status === "timed_out") throw new Error(`${shell} -n did not finish`);
  if (status === "passed" && output === "") return { shell, diagnostics: [] };
  const line = Number(/line (\d+)/.exec(output)?.[1] ?? 1);
  const message = output.replace(/^line \d+: */gm, "").replaceAll("\n", "; ") || `${shell} -n rejects the script.`;
  const severity = status === "failed" ? "error" : "warning";
  return { shell, diagnostics: [{ line, column: 1, severity, code: "syntax", message }] };
}
