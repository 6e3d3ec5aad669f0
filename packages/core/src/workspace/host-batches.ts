import * as fs from "node:fs";
import { setImmediate as nextTick } from "node:timers/promises";
import { errorCode, fileError, notRegularFile } from "./file-errors.ts";
import type { Attributes, DirEntry, EntryKind, FileOperation, FileStat } from "./files.ts";
import { hostSystem } from "./host/index.ts";
import { makeWindowsLink } from "./host/windows-links.ts";
import { onDisk, pathFromBytes } from "./path-bytes.ts";

/** The synchronous calls are several times quicker for many small files. This is the longest that they hold the loop. */
const SLICE_MS = 15;
const { O_RDONLY, O_WRONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

export function fileStat(stats: fs.Stats): FileStat {
  const { size, mtimeMs, ctimeMs, birthtimeMs, uid, gid, ino: inode, dev: device, nlink: links } = stats;
  const mode = stats.mode & 0o7777;
  return { kind: kindOf(stats), size, mode, mtimeMs, ctimeMs, birthtimeMs, uid, gid, inode, device, links };
}

/** Yields the result of `work` for each item, or its error, and lets the event loop run in between. */
export async function* each<Item, Value>(
  items: readonly Item[],
  work: (item: Item) => Value,
): AsyncIterable<Value | Error> {
  let restedAt = Date.now();
  for (const item of items) {
    try {
      yield work(item);
    } catch (error) {
      yield error as Error;
    }
    if (Date.now() - restedAt < SLICE_MS) continue;
    await nextTick();
    restedAt = Date.now();
  }
}

export async function all<Value>(values: AsyncIterable<Value>): Promise<Value[]> {
  const list: Value[] = [];
  for await (const value of values) list.push(value);
  return list;
}

export function statEntry(path: string): FileStat | undefined {
  try {
    const stats = fs.lstatSync(onDisk(path), { throwIfNoEntry: false });
    return stats && fileStat(stats);
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function listFolder(folder: string, withStats: boolean): DirEntry[] {
  const path = onDisk(folder);
  if (withStats) return describeFolder(folder);
  const asText = fs.readdirSync(path, { withFileTypes: true });
  const entries = asText.some(({ name }) => name.includes("\ufffd"))
    ? fs.readdirSync(path, { withFileTypes: true, encoding: "buffer" })
    : asText;
  return entries.map((entry) => ({
    name: typeof entry.name === "string" ? entry.name : pathFromBytes(entry.name),
    kind: kindOf(entry),
  }));
}

/** Undo lists a whole project this way before a call, so it asks for bare names, which come quicker. */
function describeFolder(folder: string): DirEntry[] {
  const asText = fs.readdirSync(onDisk(folder));
  const isText = !asText.some((name) => name.includes("\ufffd"));
  const entries: DirEntry[] = [];
  for (const name of isText ? asText : fs.readdirSync(onDisk(folder), "buffer").map(pathFromBytes)) {
    const stat = statEntry(`${folder}/${name}`);
    if (stat) entries.push({ name, kind: stat.kind, stat });
  }
  return entries;
}

export function readEntry(path: string, maxBytes: number): Uint8Array {
  const stats = fs.lstatSync(onDisk(path));
  if (stats.isSymbolicLink()) return fs.readlinkSync(onDisk(path), "buffer");
  if (!stats.isFile()) throw notRegularFile(path, stats);
  if (stats.size > maxBytes) throw fileError("EFBIG", path);
  return withFile(path, O_RDONLY, (file) => fs.readFileSync(file));
}

export function carryOut(operation: FileOperation): void {
  const path = onDisk(operation.path);
  if (operation.op === "rename") fs.renameSync(path, onDisk(operation.to));
  else if (operation.op === "remove") (fs.lstatSync(path).isDirectory() ? fs.rmdirSync : fs.unlinkSync)(path);
  else if (operation.op === "overwrite") {
    withFile(operation.path, O_WRONLY, (file) => {
      fs.writeFileSync(file, operation.content);
      fs.ftruncateSync(file, operation.content.length);
    });
  } else {
    const isPrivate = operation.attributes?.mode !== undefined;
    if (operation.op === "create")
      fs.writeFileSync(path, operation.content, { flag: "wx", mode: isPrivate ? 0o600 : 0o666 });
    else if (operation.op === "mkdir") fs.mkdirSync(path, isPrivate ? 0o700 : 0o777);
    else if (operation.op === "symlink" && !hostSystem.posix) makeWindowsLink(operation.target, operation.path);
    else if (operation.op === "symlink") fs.symlinkSync(onDisk(operation.target), path);
    if (operation.attributes) setAttributes(path, operation.attributes);
  }
}

function setAttributes(path: string | Buffer, { mode, uid = -1, gid = -1, mtimeMs }: Attributes): void {
  const stats = fs.lstatSync(path);
  let owned = true;
  try {
    if ((uid >= 0 && uid !== stats.uid) || (gid >= 0 && gid !== stats.gid)) fs.lchownSync(path, uid, gid);
  } catch {
    // Only root can change a file's owner. Under the wrong owner, set-id bits would grant new rights, so they are
    // dropped.
    owned = false;
  }
  if (mode !== undefined && !stats.isSymbolicLink()) fs.chmodSync(path, owned ? mode : mode & 0o1777);
  if (mtimeMs !== undefined) fs.lutimesSync(path, stats.atime, mtimeMs / 1000);
}

function withFile<Value>(path: string, access: number, use: (file: number) => Value): Value {
  const file = fs.openSync(onDisk(path), access | O_NOFOLLOW | O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile()) throw notRegularFile(path, stats);
    return use(file);
  } finally {
    fs.closeSync(file);
  }
}

export function kindOf(entry: Pick<fs.Stats, "isFile" | "isDirectory" | "isSymbolicLink">): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  return entry.isSymbolicLink() ? "symlink" : "other";
}
