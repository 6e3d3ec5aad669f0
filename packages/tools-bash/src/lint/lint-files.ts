import { availableParallelism } from "node:os";
import { decodeText, describeError, isLinkFailure, readBytes, TaskQueue, type Workspace } from "@gaia/core";
import { dirname } from "@gaia/core/path";
import { withScratchFolder } from "../analysis/scratch-folder.ts";
import { checkCrontab } from "./crontab/check-crontab.ts";
import { type LintReport, type LintSetup, lintText, prepareLint } from "./lint-script.ts";
import { type Diagnostic, isShellScript, MAX_SCRIPT_BYTES, type ScriptFile, scriptFrom } from "./script-file.ts";
import { crontabKind, type ShellDialect, scriptKind } from "./script-kind.ts";
import { withBatches } from "./shellcheck-batches.ts";
import { checkUnit, unitKind } from "./systemd/check-unit.ts";

const TIMEOUT_MS = 180_000;
/** ShellCheck takes a gigabyte or more for a long script. */
const MAX_PROCESSES = 8;
const MAX_READS_AT_ONCE = 32;

/** What was found in one file. `builtin` is our own check of a crontab or unit. */
export interface CheckedFile extends Pick<LintReport, "diagnostics" | "text"> {
  language: ShellDialect | "crontab" | "systemd";
  checker: LintReport["checker"] | "builtin";
  /** What was assumed, or left unchecked. */
  notes: string[];
}

/** A file's findings, or the clause that says why it was not checked. */
export type FileReport = CheckedFile | { problem: string };

export interface LintFilesOptions {
  signal: AbortSignal;
  /** Called with the number of finished files, each time that one finishes. */
  onProgress?(done: number): void;
}

/**
 * Whether a file that was found in a folder or by a glob should be checked: a shell script, crontab or systemd unit.
 */
export function isLintable(path: string, start: Uint8Array): boolean {
  if (isShellScript(path, start)) return true;
  const text = decodeText(start);
  return crontabKind(path, text) === "named" || unitKind(path, text) === "certain";
}

/** Checks scripts, crontabs and units on all cores, with the findings that each would have alone. Reports are in order. */
export async function lintFiles(
  workspace: Workspace,
  paths: readonly string[],
  { signal, onProgress }: LintFilesOptions,
): Promise<FileReport[]> {
  const failure = (error: unknown): { problem: string } => {
    signal.throwIfAborted();
    if (isLinkFailure(error)) throw error;
    return { problem: describeError(error) };
  };
  const reads = new TaskQueue(MAX_READS_AT_ONCE);
  const setups = new Map<string, Promise<LintSetup>>();
  const load = async (path: string): Promise<{ path: string; file: ScriptFile; setup: LintSetup }> => {
    const preparing = setups.get(dirname(path)) ?? prepareLint(workspace, path);
    setups.set(dirname(path), preparing);
    const [{ bytes }, setup] = await Promise.all([readBytes(workspace, path, MAX_SCRIPT_BYTES + 1), preparing]);
    return { path, file: scriptFrom(bytes), setup };
  };
  const loaded = await Promise.all(paths.map((path) => reads.add(() => load(path), signal).catch(failure)));

  const cores = Math.min(availableParallelism(), MAX_PROCESSES);
  const processes = new TaskQueue(cores);
  const onCore = <Value>(task: () => Promise<Value>): Promise<Value> => processes.add(task, signal);
  const found = loaded.find((each) => "setup" in each)?.setup.shellCheck;
  return withScratchFolder(workspace.host ?? workspace, async (folder) => {
    const shared = found && withBatches(found, { folder, onCore, cores, signal, timeoutMs: TIMEOUT_MS });
    const check = async (path: string, file: ScriptFile, setup: LintSetup): Promise<CheckedFile> => {
      const builtin = checkBuiltin(path, file);
      if (builtin) return builtin;
      const lint = (shellCheck: LintSetup["shellCheck"]): ReturnType<typeof lintText> =>
        lintText(workspace, path, file, { setup: { ...setup, shellCheck }, signal, timeoutMs: TIMEOUT_MS });
      const kind = scriptKind(path, file.text);
      const sharesProcess = shared && !setup.settings.followsSources && !("dialect" in kind && kind.dialect === "zsh");
      const { report } = await (sharesProcess ? lint(shared) : onCore(() => lint(setup.shellCheck)));
      const { shell, assumption, gaps, ...rest } = report;
      return { ...rest, language: shell, notes: [...(assumption ? [assumption] : []), ...gaps] };
    };
    let done = 0;
    const reports = loaded.map(async (each) => {
      const report = "problem" in each ? each : await check(each.path, each.file, each.setup).catch(failure);
      onProgress?.(++done);
      return report;
    });
    // The copies must stay until every process has ended, also after a failure.
    await Promise.allSettled(reports);
    return Promise.all(reports);
  });
}

function checkBuiltin(path: string, { text, faults }: ScriptFile): CheckedFile | undefined {
  const report = (language: CheckedFile["language"], found: Diagnostic[]): CheckedFile => {
    const diagnostics = found.sort((a, b) => a.line - b.line || a.column - b.column);
    return { language, checker: "builtin", diagnostics, notes: [], text };
  };
  // systemd accepts CRLF and a byte order mark, so those faults are only reported for a crontab.
  const unreadable = faults.filter(({ code }) => code === "encoding");
  if (unitKind(path, text)) return report("systemd", [...unreadable, ...checkUnit(path, text)]);
  return crontabKind(path, text) && report("crontab", [...faults, ...checkCrontab(path, text)]);
}
