import { installedPrograms, type Workspace } from "@gaia/core";
import { parseText } from "./check-syntax.ts";
import { posixReplacement } from "./posix-replacements.ts";
import { type LintInput, runShellCheck, type ShellCheck } from "./run-shellcheck.ts";
import { type Diagnostic, readScript, type ScriptFile } from "./script-file.ts";
import { type ScriptKind, type ShellDialect, scriptKind } from "./script-kind.ts";
import type { ShellCheckComment } from "./shellcheck-report.ts";
import { findSettings, readSettings } from "./shellcheck-settings.ts";

export { SEVERITIES } from "./shellcheck-report.ts";

const INSTALL = "(apt install shellcheck, dnf install ShellCheck, brew install shellcheck)";
const NAME_THE_SHELL = "Add a shebang, or name the shell, to have it checked";
/** ShellCheck's code for a script that it could not parse. */
const PARSE_FAILURE = "SC1072";
const USUAL_SHELLS = ["bash", "dash", "sh"];

export interface LintReport {
  shell: ShellDialect;
  /** `syntax` means that only the shell's `-n` ran. */
  checker: "shellcheck" | "syntax";
  /** The findings, in the order of the file. */
  diagnostics: Diagnostic[];
  /** What was assumed about the dialect. */
  assumption: string | undefined;
  /** What was left unchecked or unread. */
  gaps: string[];
  /** The text that was checked, for quoting its lines. */
  text: string;
}

export interface LintOptions {
  shell?: ShellDialect;
  /** Whether the caller knows that it is a script, even if nothing in the text says so. */
  isScript?: boolean;
  /** From `prepareLint`, if the caller asked for it while reading the script. */
  setup?: LintSetup;
  /** Runs only the shell's `-n`, for this reason: a clause, such as "it is too long". */
  syntaxOnlyBecause?: string;
  signal: AbortSignal;
  timeoutMs: number;
}

/** What a check needs besides the script. */
export interface LintSetup extends Pick<LintInput, "programs" | "settings"> {
  shellCheck: ShellCheck | undefined;
}

/**
 * Finds the checkers and settings. It needs only the script's path, so it can share a round trip with reading the
 * script.
 */
export async function prepareLint(workspace: Workspace, path: string): Promise<LintSetup> {
  const host = workspace.host ?? workspace;
  const findCheckers = async (): Promise<Omit<LintSetup, "settings">> => {
    const here = await installedPrograms(host);
    const program = await here.find("shellcheck");
    const programs = host === workspace ? here : await installedPrograms(workspace);
    if (program) return { shellCheck: { host, program, env: here.env }, programs };
    const paths = await Promise.all(USUAL_SHELLS.map((name) => programs.find(name)));
    const find = async (name: string): Promise<string | undefined> =>
      USUAL_SHELLS.includes(name) ? paths[USUAL_SHELLS.indexOf(name)] : programs.find(name);
    return { shellCheck: undefined, programs: { ...programs, find } };
  };
  const [settings, checkers] = await Promise.all([
    findSettings(workspace, path).then((file) => readSettings(workspace, file)),
    findCheckers(),
  ]);
  return { settings, ...checkers };
}

/** Checks a script without running anything of it. Throws, with the cause, when no check could be made. */
export async function lintScript(workspace: Workspace, path: string, options: LintOptions): Promise<LintReport> {
  const [script, setup] = await Promise.all([readScript(workspace, path), prepareLint(workspace, path)]);
  return (await lintText(workspace, path, script, { ...options, setup })).report;
}

/** Checks a script as if it were saved at `path`. `comments` is ShellCheck's own report, with its fixes. */
export async function lintText(
  workspace: Workspace,
  path: string,
  { text, faults }: ScriptFile,
  options: LintOptions,
): Promise<{ report: LintReport; comments: ShellCheckComment[] }> {
  const kind = scriptKind(path, text);
  if (!options.shell && kind.basis === "other") throw new Error(kind.reason);
  const guessing = !options.shell && !options.isScript && kind.basis === "unknown";
  if (guessing && !kind.readsLikeShell) throw new Error(`nothing in it shows a shell script. ${NAME_THE_SHELL}`);

  const { shellCheck, ...setup } = options.setup ?? (await prepareLint(workspace, path));
  const input = { ...options, ...setup, workspace, path, text };
  const stated = options.shell ?? (kind.basis === "stated" ? kind.dialect : undefined);
  const usable = shellCheck && stated !== "zsh" && !options.syntaxOnlyBecause;
  const run = usable ? await runShellCheck(shellCheck, stated, input) : undefined;
  const shell = run?.dialect ?? stated ?? "bash";
  const comments = run?.comments ?? [];
  const { found, gaps } = run
    ? { found: comments.map((comment) => diagnosticOf(comment, shell)), gaps: run.refusals }
    : await syntaxOnly(shell, input, shellCheck && options.syntaxOnlyBecause);
  const failure = found.find(
    ({ code, severity }) => severity === "error" && (code === PARSE_FAILURE || code === "syntax"),
  );
  if (guessing && failure) {
    throw new Error(`it has no shebang, and does not parse as ${shell} at line ${failure.line}. ${NAME_THE_SHELL}`);
  }
  const diagnostics = [...faults, ...found].sort((a, b) => a.line - b.line || a.column - b.column);
  const assumption = stated ? mismatch(kind, stated) : `It has no shebang, so it was checked as ${shell}.`;
  return { report: { shell, checker: run ? "shellcheck" : "syntax", diagnostics, assumption, gaps, text }, comments };
}

/** A note for a file that was checked as another language than its own, since the findings may then be wrong. */
function mismatch(kind: ScriptKind, shell: ShellDialect): string | undefined {
  const isZsh = kind.basis === "stated" && kind.dialect === "zsh" && shell !== "zsh";
  const reason = kind.basis === "other" ? kind.reason : isZsh && "it is a zsh script";
  return reason ? `It was checked as ${shell} because that was asked for, although ${reason}.` : undefined;
}

function diagnosticOf({ line, column, level, code, message }: ShellCheckComment, dialect: ShellDialect): Diagnostic {
  const replacement = dialect === "sh" || dialect === "dash" ? posixReplacement(code, message) : undefined;
  const full = replacement ? `${message} POSIX: ${replacement}` : message;
  return { line, column, severity: level, code: `SC${code}`, message: full };
}

async function syntaxOnly(
  dialect: ShellDialect,
  input: LintInput,
  reason?: string,
): Promise<{ found: Diagnostic[]; gaps: string[] }> {
  const { target } = input.workspace;
  const [here, there] = target ? [" on the machine that runs gaia-bash", ` on ${target}`] : ["", ""];
  const gap =
    dialect === "zsh" ? "ShellCheck cannot check zsh" : (reason ?? `ShellCheck is not installed${here} ${INSTALL}`);
  const strictest = dialect === "sh" && (await input.programs.find("dash")) ? "dash" : dialect;
  const { shell, status, output } = await parseText(strictest, input, input);
  if (status === "not_installed") throw new Error(`${gap}, and ${shell} is not installed${there} for a syntax check`);
  if (status === "timed_out") throw new Error(`${shell} -n did not finish`);
  const gaps = [`Only the syntax was checked (${shell} -n): ${gap}.`];
  if (status === "passed" && output === "") return { found: [], gaps };
  const line = Number(/line (\d+)/.exec(output)?.[1] ?? 1);
  const message = output.replace(/^line \d+: */gm, "").replaceAll("\n", "; ") || `${shell} -n rejects the script.`;
  const severity = status === "failed" ? "error" : "warning";
  return { found: [{ line, column: 1, severity, code: "syntax", message }], gaps };
}
