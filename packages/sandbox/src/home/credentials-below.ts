import { readFileSync } from "node:fs";
import { join } from "node:path";
import { holdsCredentials, isCredentialFile } from "@gaia/core";
import { entriesIn, peek } from "../host-paths.ts";

/** Where package managers keep tokens within their own folders. */
const TOOL_SETTINGS = /\/(npmrc|\.condarc|pip\.conf|\.rbenv\/vars|conda-meta\/state|activate\.d\/env_vars\.sh)$/;
/** These are public as often as not: a list of certificate authorities, or a repository's settings. */
const BY_CONTENT = /\.pem$|\/\.git\/config$/;
const MAX_CHECKED_BYTES = 1024 * 1024;
/** Published code, of which there is too much to search at every start. */
export const PACKAGES: RegExp = /\/(node_modules|site-packages)$/;

/** The credential files and folders below a folder, going by their names. `enters` chooses the subfolders to search. */
export function credentialsBelow(
  folder: string,
  enters: (path: string, depth: number) => boolean,
  depth = 1,
): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === ".git") return isCredential(join(path, "config")) ? join(path, "config") : [];
    if (entry.isFile()) return isCredential(path) ? path : [];
    if (!entry.isDirectory()) return [];
    if (isCredentialFile(join(path, "file"))) return path;
    return enters(path, depth) ? credentialsBelow(path, enters, depth + 1) : [];
  });
}

/**
 * The paths below a folder that other users may not read. Root owns them, and so could read them even without
 * capabilities.
 */
export function closedBelow(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    const mode = entry.isFile() || entry.isDirectory() ? peek(path)?.mode : undefined;
    if (mode !== undefined && (mode & (entry.isFile() ? 0o004 : 0o001)) === 0) return path;
    return entry.isDirectory() ? closedBelow(path) : [];
  });
}

function isCredential(path: string): boolean {
  if (!BY_CONTENT.test(path)) return TOOL_SETTINGS.test(path) || isCredentialFile(path);
  const stats = peek(path);
  try {
    return stats?.isFile() === true && (stats.size > MAX_CHECKED_BYTES || holdsCredentials(path, readFileSync(path)));
  } catch {
    return true;
  }
}
