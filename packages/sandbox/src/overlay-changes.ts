import { constants, type Stats } from "node:fs";
import { chmod, lstat, open, readdir, readlink } from "node:fs/promises";
import { type EntryKind, fromByteString, toByteString } from "@gaia/core";

// Paths here are Latin-1 strings of the real bytes, so that a name which is not UTF-8 still opens.

const COMPARE_CHUNK_BYTES = 256 * 1024;

/** One side of a difference, and where on the host it can be read. */
export interface FileVersion {
  location: Buffer;
  kind: EntryKind;
  mode: number;
  size: number;
  target?: string;
}

export interface Difference {
  /** Where the path would be in the real folder. */
  path: string;
  before?: FileVersion;
  after?: FileVersion;
  /** For two regular files. */
  sameBytes?: boolean;
}

export interface Layers {
  lower: string;
  upper: string;
  /** The names in a folder as the command left it, by the kernel's own reading of whiteouts and opaque folders. */
  mergedNames(path: string): Promise<string[]>;
}

/** What the upper layer of an overlay would do to the lower one, in path order. */
export function differences({ lower, upper, mergedNames }: Layers): AsyncIterable<Difference> {
  async function* compare(real: string, copy: string, before: FileVersion | undefined): AsyncIterable<Difference> {
    const after = await version(copy);
    if (after === undefined) return yield* deleted(real, before);
    const sameBytes = before?.kind === "file" && after.kind === "file" ? await equalFiles(before, after) : undefined;
    // Merely opening a file for writing copies it up.
    const same = before?.kind === after.kind && before.mode === after.mode && before.target === after.target;
    if (!same || sameBytes === false) yield { path: fromByteString(real), before, after, sameBytes };

    const oldNames = new Set(before?.kind === "directory" ? await names(real) : []);
    const copied = new Set(after.kind === "directory" ? await names(copy) : []);
    const kept = new Set(after.kind === "directory" && oldNames.size > 0 ? await mergedNames(real) : []);
    for (const name of [...new Set([...oldNames, ...copied])].sort(gitLast)) {
      if (kept.has(name) && !copied.has(name)) continue;
      const old = oldNames.has(name) ? await version(`${real}/${name}`, { ours: false }) : undefined;
      yield* compare(`${real}/${name}`, `${copy}/${name}`, old);
    }
  }

  return (async function* () {
    yield* compare(toByteString(lower), toByteString(upper), await version(toByteString(lower), { ours: false }));
  })();
}

async function* deleted(path: string, before: FileVersion | undefined): AsyncIterable<Difference> {
  if (before === undefined) return;
  yield { path: fromByteString(path), before };
  if (before.kind !== "directory") return;
  for (const name of (await names(path)).sort(gitLast)) {
    yield* deleted(`${path}/${name}`, await version(`${path}/${name}`, { ours: false }));
  }
}

/** Undefined for a whiteout too. What is `ours` is made readable, once its mode has been noted. */
async function version(path: string, { ours } = { ours: true }): Promise<FileVersion | undefined> {
  const location = Buffer.from(path, "latin1");
  const stats = await lstat(location).catch(() => undefined);
  if (stats === undefined || (stats.isCharacterDevice() && stats.rdev === 0)) return undefined;
  const found: FileVersion = { location, kind: kindOf(stats), mode: stats.mode & 0o7777, size: stats.size };
  if (found.kind === "symlink") return { ...found, target: await readlink(location) };
  const needed = found.kind === "directory" ? 0o500 : 0o400;
  if (ours && (found.mode & needed) !== needed) await chmod(location, found.mode | needed);
  return found;
}

async function equalFiles(before: FileVersion, after: FileVersion): Promise<boolean> {
  if (before.size !== after.size) return false;
  for (let position = 0; position < before.size; position += COMPARE_CHUNK_BYTES) {
    const [a, b] = await Promise.all([before, after].map((side) => readPart(side, position, COMPARE_CHUNK_BYTES)));
    if (a === undefined || b === undefined || !a.equals(b)) return false;
  }
  return true;
}

/** Undefined if the file cannot be read. */
export async function readPart(file: FileVersion, position: number, length: number): Promise<Buffer | undefined> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const handle = await open(file.location, flags).catch(() => undefined);
  if (handle === undefined) return undefined;
  const buffer = Buffer.allocUnsafe(Math.min(length, file.size));
  const { bytesRead } = await handle.read(buffer, 0, buffer.length, position).finally(() => handle.close());
  return buffer.subarray(0, bytesRead);
}

export function names(folder: string): Promise<string[]> {
  return readdir(Buffer.from(folder, "latin1"), "latin1").catch(() => []);
}

/** Git's own files must not crowd the user's out of a bounded list. */
function gitLast(a: string, b: string): number {
  return Number(a === ".git") - Number(b === ".git") || (a < b ? -1 : 1);
}

function kindOf(stats: Stats): EntryKind {
  if (stats.isSymbolicLink()) return "symlink";
  if (stats.isDirectory()) return "directory";
  return stats.isFile() ? "file" : "other";
}
