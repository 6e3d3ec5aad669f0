import {
  describeError,
  fallBackTo,
  gitBashOf,
  type Hunk,
  homeFolder,
  isInside,
  ReadPolicy,
  readBytes,
  statAll,
  type ToolContext,
  type ToolInvocation,
  type ToolMiddleware,
  type ToolResult,
  type Workspace,
} from "@gaia/core";
import { relative, resolve } from "@gaia/core/path";
import { countFindings, listFindings } from "./findings-text.ts";
import { type LintSetup, lintText, prepareLint } from "./lint-script.ts";
import { type Diagnostic, isShellScript, readScript, scriptFrom } from "./script-file.ts";

const TIMEOUT_MS = 10_000;
const MAX_SCRIPTS = 5;
const MAX_CANDIDATES = 50;
const MAX_DIAGNOSTICS = 50;
const MAX_TEXT = 1200;
/** ShellCheck's time grows much faster than a script does: a second for 1,000 lines, and a minute for 5,000. */
const MAX_WHOLE_LINES = 1500;
/** A script of up to this size is read only once. */
const FIRST_READ_BYTES = 128 * 1024;
/** A command that does not match this writes no file that can be checked, so it is not even parsed. */
const MAY_WRITE = />(?!&\d|\s*\/dev\/null)|\b(tee|g?sed|perl)\b/;

export interface CheckWrittenScriptsOptions {
  /** Called with the absolute path of each script that was written. */
  onScript?: (path: string) => void;
}

interface WrittenScript {
  path: string;
  /** The content, or undefined for a large script, which is read again later. */
  bytes: Buffer | undefined;
  setup: LintSetup | undefined;
  /** What the call changed in it, where its tool knows that. */
  hunks?: readonly Hunk[];
}

/**
 * Lints every script that a call wrote, and adds the findings to its `text` and `data.diagnostics`. For bash_execute
 * that is what the command names as the target of a redirection, `tee`, `sed -i` or `perl -i`.
 */
export function checkWrittenScripts({ onScript }: CheckWrittenScriptsOptions = {}): ToolMiddleware {
  return async (call, next) => {
    const { workspace } = call.context;
    if (call.plan.writes) {
      const { path, content } = call.plan.writes;
      if (!isShellScript(path, content)) return next();
      // The check is prepared during the write, to save time. If that fails, it is prepared again and reports the
      // cause.
      const [result, setup] = await Promise.all([next(), prepareLint(workspace, path).catch(() => undefined)]);
      if (!result.ok) return result;
      onScript?.(path);
      const hunks = result.changes?.find((change) => change.path === path && !change.truncated)?.hunks;
      return withFindings(result, [{ path, bytes: Buffer.from(content), setup, hunks }], [], call.context);
    }
    const candidates = await namedTargets(call);
    const before = await versionsOf(workspace, candidates);
    const result = await next();
    let scripts: WrittenScript[];
    try {
      const after = await versionsOf(workspace, candidates);
      const written = new Set([
        ...(result.changes ?? []).map(({ path }) => path),
        ...candidates.filter((_, at) => after[at] !== before[at]),
      ]);
      scripts = (await Promise.all([...written].map((path) => scriptAt(workspace, path)))).flat();
    } catch (error) {
      // The call itself has succeeded, so its result must still be returned.
      return { ...result, text: `${result.text.trimEnd()}\nWhat it wrote was not checked: ${describeError(error)}` };
    }
    const created = candidates.filter((_, at) => before[at] === undefined);
    for (const { path } of scripts) onScript?.(path);
    return scripts.length > 0 ? withFindings(result, scripts, created, call.context) : result;
  };
}

/** On another machine the check is prepared before the file is known to be a script, to save a round trip. */
async function scriptAt(workspace: Workspace, path: string): Promise<WrittenScript[]> {
  const [start, setup] = await Promise.all([
    readBytes(workspace, path, FIRST_READ_BYTES).catch(fallBackTo(undefined)),
    workspace.target === undefined ? undefined : prepareLint(workspace, path),
  ]);
  return start && isShellScript(path, start.bytes)
    ? [{ path, bytes: start.whole ? start.bytes : undefined, setup }]
    : [];
}

async function namedTargets({ tool, input: { command }, context }: ToolInvocation): Promise<string[]> {
  if (tool.name !== "bash_execute" || typeof command !== "string" || !MAY_WRITE.test(command)) return [];
  const { writtenPaths } = await import("../analysis/written-paths.ts");
  const paths = writtenPaths(command, {
    cwd: context.state.cwd,
    home: homeFolder(context.workspace),
    gitBash: gitBashOf(context.workspace),
  });
  return paths.slice(0, MAX_CANDIDATES).map((path) => resolve(path));
}

async function versionsOf(workspace: Workspace, paths: readonly string[]): Promise<(string | undefined)[]> {
  if (paths.length === 0) return [];
  return (await statAll(workspace, paths)).map((found, at) =>
    found?.kind === "file" && !/^\/(dev|proc)\//.test(paths[at] as string)
      ? `${found.size} ${found.mtimeMs}`
      : undefined,
  );
}

async function withFindings(
  result: ToolResult,
  scripts: WrittenScript[],
  created: string[],
  context: ToolContext,
): Promise<ToolResult> {
  const checked = scripts.slice(0, MAX_SCRIPTS);
  const room = Math.min(MAX_TEXT, context.textLimit / 3) / checked.length;
  const checks = await Promise.all(checked.map((each) => check(each, created.includes(each.path), room, context)));
  const lines = checks.flatMap((each) => each.lines);
  if (scripts.length > checked.length) lines.push(`${scripts.length - checked.length} more scripts were not checked.`);
  const diagnostics = checks.flatMap((each) => each.diagnostics ?? []);
  const ran = checks.some((each) => each.diagnostics);
  return {
    ...result,
    text: [result.text.trimEnd(), ...lines].join("\n"),
    summary: diagnostics.length > 0 ? `${result.summary}; lint: ${countFindings(diagnostics)}` : result.summary,
    // An empty list reads as "clean", so it is only given when ShellCheck saw the script.
    data: ran ? { ...result.data, diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS) } : result.data,
  };
}

/** Never rejects, because the file is already written and the caller must learn that even if the check fails. */
async function check(
  { path, bytes, setup, hunks }: WrittenScript,
  isNew: boolean,
  room: number,
  context: ToolContext,
): Promise<{ lines: string[]; diagnostics?: (Diagnostic & { path: string })[] }> {
  const { workspace, state, signal } = context;
  const name = isInside(state.cwd, path) ? relative(state.cwd, path) : path;
  try {
    if (!isNew) await refuseIfPrivate(path, context);
    const script = bytes ? scriptFrom(bytes) : await readScript(workspace, path);
    const options = { setup, signal, timeoutMs: TIMEOUT_MS };
    const isLong = (script.text.match(/^[ \t]*[^#\s]/gm)?.length ?? 0) > MAX_WHOLE_LINES;
    const report = isLong
      ? await (await import("./lint-changes.ts")).lintChanges(workspace, path, script, hunks ?? [], options)
      : (await lintText(workspace, path, script, options)).report;
    const { checker, diagnostics: all, gaps } = report;
    const diagnostics = all.map((each) => ({ ...each, path: name }));
    // A small model tries to fix all that it is shown, and style or "sourced file not followed" is not worth a step.
    const shown = all.filter(({ severity, code }) => severity !== "style" && code !== "SC1091");
    const by = checker === "shellcheck" ? "ShellCheck" : "The syntax check";
    if (shown.length > 0) {
      const heading = `${by} found problems in ${name}. Fix those that your change caused:`;
      return { lines: [heading, ...listFindings(shown, room, script.text), ...gaps], diagnostics };
    }
    const lines = [`${by} found no errors or warnings in ${name}.`, ...gaps];
    return checker === "shellcheck" && !isLong ? { lines, diagnostics } : { lines };
  } catch (error) {
    return { lines: [`${name} was not checked: ${signal.aborted ? "cancelled" : describeError(error)}.`] };
  }
}

/** Findings quote the script, and permission to append to ~/.bashrc is not permission to read it. */
async function refuseIfPrivate(path: string, { workspace, state, permitted }: ToolContext): Promise<void> {
  if (state.seen.has(path)) return;
  const restriction = await (await ReadPolicy.open(workspace)).restriction(path);
  if (!restriction || state.seen.has(restriction.path) || (await permitted(restriction.scope))) return;
  throw new Error(`${restriction.reason}, so reading it needs approval. script_lint asks for that`);
}
