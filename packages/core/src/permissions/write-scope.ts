import { join, relative, sep } from "node:path";
import type { Scope } from "../tools/tool.ts";
import { findProjectRoot, homeFolder, isInside } from "../workspace/lookups.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isCredentialFile } from "./credential-files.ts";
import { typedOnly } from "./rule-book.ts";

/**
 * The rules that permit writing to an absolute path, from the file itself up to the whole project (`write:.`).
 * None does outside the project, in a `.git` folder, or where the rules themselves are kept. A saved rule for a folder
 * leaves out credential files and the hidden entries of the home folder.
 */
export async function writeScope(workspace: Workspace, path: string): Promise<Scope> {
  const project = await findProjectRoot(workspace);
  const real = await workspace.realPath(path).catch(() => undefined);
  if (real === undefined || !isInside(project, real)) return [];
  const home = await workspace.realPath(homeFolder(workspace)).catch(() => homeFolder(workspace));
  const settings = join(home, ".gaia");
  if (isInside(await workspace.realPath(settings).catch(() => settings), real)) return [];
  const parts = relative(project, real).split(sep).filter(Boolean);
  // Some file systems ignore case.
  if (parts.some((part) => part.toLowerCase() === ".git")) return [];
  const own = `write:${parts.join("/") || "."}`;
  const folders = parts.map((_, dropped) => `write:${parts.slice(0, -1 - dropped).join("/") || "."}`);
  const personal = isInside(project, home) && isInside(home, real) && relative(home, real).startsWith(".");
  return [own, ...(personal || isCredentialFile(real) ? folders.map(typedOnly) : folders)];
}
