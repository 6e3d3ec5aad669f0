import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { changesSince, type FolderState } from "./tasks/folder-state.ts";

const MAX_BYTES = 65_536;

/** The text of each script that was added or altered since an earlier state of the folder, by its path. */
export async function savedScripts(before: FolderState, folder: string): Promise<Record<string, string>> {
  const scripts: Record<string, string> = {};
  for (const { path } of await changesSince(before, folder)) {
    const stats = await lstat(join(folder, path)).catch(() => undefined);
    if (!stats?.isFile() || stats.size > MAX_BYTES || path.startsWith(".git/")) continue;
    const content = await readFile(join(folder, path), "utf8").catch(() => "");
    if (path.endsWith(".sh") || content.startsWith("#!")) scripts[path] = content;
  }
  return scripts;
}
