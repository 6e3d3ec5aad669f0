import { type Dirent, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeText } from "@gaia/core";

// An `lstat` that treats any failure as "not there". The mounts are planned from whatever can be seen of the host.

export function peek(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The path with its links resolved, as far as it exists. */
export function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path));
  }
}

/** The text of a regular file. A pipe in its place is never opened. */
export function readRegularFile(path: string): string | undefined {
  try {
    return peek(resolveLinks(path))?.isFile() ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function namesIn(folder: string): string[] {
  return entriesIn(folder).map(({ name }) => name);
}

export function subfolders(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
}
