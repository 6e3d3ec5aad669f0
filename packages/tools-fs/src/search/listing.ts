import { isUtf8 } from "node:buffer";
import { batched, type DirEntry, type EntryKind, pathFromBytes, type Workspace } from "@gaia/core";
import { runInstalled, type SearchPlace } from "./target-programs.ts";

/** find knows no ignore rules. A tree that takes it longer may be mostly ignored, so it is listed level by level. */
const FIND_TIMEOUT_MS = 5000;
const KINDS: Readonly<Record<string, EntryKind>> = { f: "file", d: "directory", x: "directory", l: "symlink" };
/** Folders that are seldom searched, or cannot be listed. They get the kind `x`. */
const NOT_ENTERED = "-type d ( -name .git -o -name node_modules -o ! -readable -o ! -executable ) -prune".split(" ");

/** Lists a folder, given as an absolute path that ends with a slash. */
export type ListFolder = (folder: string) => Promise<DirEntry[]>;

/** Lists the folders that are asked for together in one call, which is quicker on this machine too. */
export function batchListing(workspace: Workspace): ListFolder {
  const list = batched((folders: string[]) => workspace.listMany(folders));
  return async (folder) => {
    const entries = await list(folder);
    if (entries instanceof Error) throw entries;
    return entries;
  };
}

/**
 * Lists the folders below a root on another machine: all in one round trip where it has GNU's find, and otherwise
 * those that are asked for together. `onMode` is told the modes that find can give along the way.
 */
export function targetListing(place: SearchPlace, onMode?: (path: string, mode: number) => void): ListFolder {
  const listed = listWithFind(place, onMode);
  // A failure reaches whoever lists a folder, if anyone gets that far.
  listed.catch(() => {});
  const list = batchListing(place.workspace);
  return async (folder) => (await listed).get(folder) ?? list(folder);
}

async function listWithFind(
  place: SearchPlace,
  onMode: ((path: string, mode: number) => void) | undefined,
): Promise<Map<string, DirEntry[]>> {
  // A mode costs find a system call for each file.
  const format = `%d ${onMode ? "%m" : ""}/%f\\0`;
  const options = [".", "-mindepth", "1", ...NOT_ENTERED, "-printf", `x${format}`, "-o", "-printf", `%y${format}`];
  const found = await runInstalled({ ...place, timeoutMs: FIND_TIMEOUT_MS }, "find", (find) => [find, ...options]);
  const folders = new Map<string, DirEntry[]>();
  if (found?.exitCode !== 0) return folders;

  // Each folder is printed before what it holds, so an entry belongs to the last folder one level up.
  const open: string[] = [`${place.root.replace(/\/$/, "")}/`];
  folders.set(open[0] as string, []);
  const valid = isUtf8(found.stdout);
  const records = found.stdout.toString(valid ? "utf8" : "latin1").matchAll(/(\w)(\d+) (\d*)\/([^\0]+)\0/g);
  for (const [, letter = "", depth, mode = "", raw = ""] of records) {
    const name = valid ? raw : pathFromBytes(Buffer.from(raw, "latin1"));
    const parent = open[Number(depth) - 1] as string;
    folders.get(parent)?.push({ name, kind: KINDS[letter] ?? "other" });
    onMode?.(parent + name, Number.parseInt(mode, 8));
    if (letter !== "d") continue;
    open[Number(depth)] = `${parent}${name}/`;
    folders.set(`${parent}${name}/`, []);
  }
  return folders;
}
