import { lstatSync, type Stats, statSync } from "node:fs";
import { rawBytes } from "../names.ts";

/** Why a path's content is not in a checkpoint. */
export type Gap = "ignored" | "repository" | "special" | "mount" | "large" | "unreadable" | "overLimit";

/** A path at one moment. This shape is stored. */
export interface Entry {
  kind: "file" | "link" | "folder" | "other";
  mode: number;
  uid: number;
  gid: number;
  ino: number;
  size: number;
  /** In microseconds, as is `ctime`. */
  mtime: number;
  ctime: number;
  /** The git object that holds a file's bytes or a link's target. */
  id?: string | null;
  gap?: Gap | null;
  /** Read so soon after a change that another could follow without moving its times. */
  unsettled?: true | null;
}

/** Entries by raw path from the folder, which is itself "". Parents come before their children. */
export type Entries = Map<string, Entry>;

export function entryOf(stats: Stats): Entry {
  return {
    kind: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "other",
    mode: stats.mode & 0o7777,
    uid: stats.uid,
    gid: stats.gid,
    ino: stats.ino,
    size: stats.size,
    mtime: Math.floor(stats.mtimeMs * 1000),
    ctime: Math.floor(stats.ctimeMs * 1000),
    id: undefined,
    gap: undefined,
    unsettled: undefined,
  };
}

/** Whether nothing that shows from outside has moved. A rename or a hard link moves only `ctime`. */
export function sameStamp(a: Entry, b: Entry): boolean {
  return a.kind === b.kind && a.ino === b.ino && a.size === b.size && a.mtime === b.mtime;
}

/** Whether two entries are the same to a user; undefined stands for nothing there. */
export function sameState(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.kind !== b.kind || (a.kind !== "link" && a.mode !== b.mode)) return false;
  return a.kind === "folder" || (a.id && b.id ? a.id === b.id : sameStamp(a, b));
}

/** Whether the content that an entry holds is sure to be the file's still. */
export function isCurrent({ id, unsettled, ino, size, mode, mtime, ctime }: Entry, stats: Stats): boolean {
  if (!id || unsettled || ino !== stats.ino || size !== stats.size || mode !== (stats.mode & 0o7777)) return false;
  return mtime === Math.floor(stats.mtimeMs * 1000) && ctime === Math.floor(stats.ctimeMs * 1000);
}

/** A text that changes when the file at a raw absolute path does. */
export function versionOf(path: string): string {
  try {
    const stats = statSync(rawBytes(path), { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "none";
  } catch {
    return "none";
  }
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A raw path below a raw base, as `node:fs` takes it. Strings are quicker, but only fit ASCII. */
export function onDisk(base: string, path: string): string | Buffer {
  const whole = path === "" ? base : `${base}/${path}`;
  return /[\x80-\xff]/.test(whole) ? rawBytes(whole) : whole;
}

export function statsAt(base: string, path: string): Stats | undefined {
  return lstatSync(onDisk(base, path), { throwIfNoEntry: false });
}
