import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, readdir, readlink } from "node:fs/promises";
import { join } from "node:path";

/** `git status` rewrites this file to note times, without changing what it stands for. */
const GIT_INDEX = ".git/index";

/** The type, permissions and content of every path in a folder. */
export type FolderState = ReadonlyMap<string, string>;

export interface Change {
  how: "added" | "removed" | "altered";
  path: string;
}

/** Reads the state of a folder, following no links. */
export async function folderState(folder: string): Promise<FolderState> {
  const state = new Map<string, string>();
  const read = async (path: string): Promise<string> => {
    const whole = join(folder, path);
    const stats = await lstat(whole);
    const hash = createHash("sha256");
    if (stats.isSymbolicLink()) hash.update(await readlink(whole));
    if (stats.isFile() && path !== GIT_INDEX) for await (const piece of createReadStream(whole)) hash.update(piece);
    if (stats.isDirectory()) for (const name of await readdir(whole)) await visit(join(path, name));
    return `${stats.mode} ${hash.digest("hex")}`;
  };
  const visit = async (path: string): Promise<void> => {
    // A model may have taken the permissions off a file, which is a change like any other.
    state.set(path, await read(path).catch(() => "unreadable"));
  };
  await visit(".");
  return state;
}

/** How the folder now differs from an earlier state. */
export async function changesSince(before: FolderState, folder: string): Promise<Change[]> {
  const now = await folderState(folder);
  return [...new Set([...before.keys(), ...now.keys()])]
    .filter((path) => before.get(path) !== now.get(path))
    .map((path) => ({ path, how: !before.has(path) ? "added" : now.has(path) ? "altered" : "removed" }));
}
