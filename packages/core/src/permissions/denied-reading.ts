import type { Scope } from "../tools/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";

const DENIED = "denied:";

/** A file or folder that a deny rule names. */
export interface DeniedPath {
  /** Absolute, with links resolved. */
  path: string;
  rule: string;
}

/** Every reader opens its own `ReadPolicy` from the workspace alone, so the deny rules are found by the workspace. */
const sources = new WeakMap<Workspace, () => Promise<readonly DeniedPath[]>>();

/** Makes the reading policy of a workspace refuse the paths that `list` gives at the time. */
export function denyReading(workspace: Workspace, list: () => Promise<readonly DeniedPath[]>): void {
  sources.set(workspace, list);
}

/** The paths that may not be read in a workspace. */
export async function deniedPaths(workspace: Workspace): Promise<readonly DeniedPath[]> {
  return (await sources.get(workspace)?.()) ?? [];
}

/** The scope of what a deny rule forbids. Nothing permits it, not even `--yes`. */
export function deniedScope(rule: string): Scope {
  return [DENIED + rule];
}

/** The deny rule that a scope stands for, if it does. */
export function denyRuleOf(scope: Scope): string | undefined {
  return scope.find((rule) => rule.startsWith(DENIED))?.slice(DENIED.length);
}
