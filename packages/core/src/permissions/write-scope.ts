import { join, relative, sep } from "node:path";
import type { Scope } from "../tools/tool.ts";
import { findProjectRoot, homeFolder, isInside } from "../workspace/lookups.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * The rules that permit writing to an absolute path, from the file itself up to the whole project (`write:.`).
 * None does outside the project, in a `.git` folder, or where the rules themselves are kept.
 */
export async function writeScope(workspace: Workspace, path: string): Promise<Scope> {
  const project = await findProjectRoot(workspace);
  const real = await workspace.realPath(path).catch(() => undefined);
  if (real === undefined || !isInside(project, real)) return [];
  const settings = join(homeFolder(workspace), ".gaia");
  if (isInside(await workspace.realPath(settings).catch(() => settings), real)) return [];
  const parts = relative(project, real).split(sep).filter(Boolean);
  // Some file systems ignore case.
  if (parts.some((part) => part.toLowerCase() === ".git")) return [];
  return [...parts.map((_, dropped) => `write:${parts.slice(0, parts.length - dropped).join("/")}`), "write:."];
}
