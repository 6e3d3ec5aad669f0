import type { ToolInvocation, ToolMiddleware, ToolResult, ToolState } from "@gaia/core";
import { relative } from "@gaia/core/path";
import type { Buffers } from "./buffers.ts";

const MAX_WORDS = 40;

/** Whether a call is done by another program, such as bash, git or ripgrep, and so sees no buffer. */
export function seesOnlyDisk(name: string, kind: string | undefined): boolean {
  return kind === "execute" || kind === "search" || /^(git|mcp)_/.test(name);
}

/** Warns that a call names files with unsaved changes, which it will not see. Undefined if it names none. */
export async function unsavedChangesWarning(
  input: Record<string, unknown>,
  state: ToolState,
  buffers: Buffers,
): Promise<string | undefined> {
  const { command, path } = input;
  const words = typeof command === "string" ? [...command.matchAll(/"([^"]+)"|'([^']+)'|([^\s"';|&<>()=]+)/g)] : [];
  const names = [...(typeof path === "string" ? [path] : []), ...words.map(([word, a, b]) => a ?? b ?? word)];
  const paths = [...new Set(names.map((name) => state.resolve(name)))].slice(0, MAX_WORDS);
  const unsaved = await Promise.all(paths.map((each) => buffers.isUnsaved(each).catch(() => false)));
  const listed = paths.filter((_, index) => unsaved[index]).map((each) => relative(state.cwd, each));
  if (listed.length === 0) return undefined;
  return `The editor has unsaved changes to ${listed.join(", ")}. This sees only what is saved.`;
}

/** Saves a buffer before a tool changes its file, so that undo can restore it. For a command, it only warns. */
export function unsavedChangesMiddleware(buffers: Buffers, warn: (message: string) => void): ToolMiddleware {
  const runOnDisk = async (
    { input, context }: ToolInvocation,
    next: () => Promise<ToolResult>,
  ): Promise<ToolResult> => {
    const note = await unsavedChangesWarning(input, context.state, buffers);
    if (note) warn(note);
    const result = await buffers.trackDiskChanges(next);
    return note ? { ...result, text: `${result.text}\n[${note}]` } : result;
  };
  return async (call, next) => {
    if (seesOnlyDisk(call.tool.name, call.tool.kind)) return runOnDisk(call, next);
    for (const { path } of (await call.plan.footprint?.())?.paths ?? []) await buffers.save(path);
    return next();
  };
}
