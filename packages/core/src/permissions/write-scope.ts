import type { Scope } from "../tools/tool.ts";
import { fallBackTo } from "../workspace/file-errors.ts";
import { findProjectRoot, homeFolder, isInside, realHomeFolder } from "../workspace/lookups.ts";
import { join, relative } from "../workspace/path.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isCredentialFile } from "./credential-files.ts";
import { typedOnly } from "./rule-book.ts";

/**
 * The rules that permit writing to an absolute path, from the file itself up to the whole project (`write:.`).
 * None does outside the project, in a `.git` folder, or where rules and settings are kept. A saved rule for a folder
 * leaves out credential files and the hidden entries of the home folder.
 */
export async function writeScope(workspace: Workspace, path: string): Promise<Scope> {
  const [scopeOf, real] = await Promise.all([
    writeScopes(workspace),
    workspace.realPath(path).catch(fallBackTo(undefined)),
  ]);
  return real === undefined ? [] : scopeOf(real);
}

/** `writeScope` for paths whose links are resolved already. It can be asked for while they are. */
export async function writeScopes(workspace: Workspace): Promise<(real: string) => Scope> {
  const given = join(homeFolder(workspace), ".gaia");
  const [project, home, settings] = await Promise.all([
    findProjectRoot(workspace),
    realHomeFolder(workspace),
    workspace.realPath(given).catch(fallBackTo(given)),
  ]);
  return (real) => (isInside(project, real) && !isInside(settings, real) ? scopeWithin(project, home, real) : []);
}

function scopeWithin(project: string, home: string, real: string): Scope {
  const parts = relative(project, real).split("/").filter(Boolean);
  // Some file systems ignore case.
  if (parts.some((part) => part.toLowerCase() === ".git")) return [];
  // A project's settings hold deny rules.
  if (/(^|\/)\.gaia(\/gaia-bash\.json)?$/i.test(parts.join("/"))) return [];
  const own = `write:${parts.join("/") || "."}`;
  const folders = parts.map((_, dropped) => `write:${parts.slice(0, -1 - dropped).join("/") || "."}`);
  const personal = isInside(project, home) && isInside(home, real) && relative(home, real).startsWith(".");
  return [own, ...(personal || isCredentialFile(real) ? folders.map(typedOnly) : folders)];
}
