import type { FileStat } from "@gaia/core";
import { ancestorsOf } from "./paths.ts";

/** Why a file's content, or a folder's, was not saved. Such a path is a gap in what undo covers. */
export type Gap = "ignored" | "repository" | "special" | "mount" | "large" | "unreadable" | "overLimit";

/** A path at one moment. This shape is stored. */
export interface Entry {
  kind: "file" | "link" | "folder" | "other";
  mode: number;
  uid: number;
  gid: number;
  ino: number;
  size: number;
  /** In microseconds by the clock of its machine, as are `ctime` and `born`. */
  mtime: number;
  ctime: number;
  /** Zero where it is not known. */
  born?: number;
  /** How many names the file has. Version 1 did not record it. */
  links?: number | null;
  /** The object that holds a file's bytes or a link's target. */
  id?: string | null;
  gap?: Gap | null;
  /**
   * It was read so soon after a change that a second change might not have moved its times, so the times prove nothing.
   */
  unsettled?: true | null;
}

/** Entries by path. */
export type Entries = Map<string, Entry>;

/** A placeholder inode for a path that can no longer be inspected, so that it is not mistaken for deleted. */
export const UNSEEN = -2;

const KINDS = { file: "file", directory: "folder", symlink: "link", other: "other" } as const;

export function entryOf(stat: FileStat): Entry {
  return {
    kind: KINDS[stat.kind],
    mode: stat.mode,
    uid: stat.uid,
    gid: stat.gid,
    ino: stat.inode,
    size: stat.size,
    mtime: Math.floor(stat.mtimeMs * 1000),
    ctime: Math.floor(stat.ctimeMs * 1000),
    born: Math.floor((stat.birthtimeMs ?? 0) * 1000),
    links: stat.links,
    id: undefined,
    gap: stat.kind === "other" ? "special" : undefined,
    unsettled: undefined,
  };
}

/** Whether it is the same file and has not been written to. A rename or a change of mode moves only `ctime`. */
export function sameStamp(a: Entry, b: Entry): boolean {
  return a.kind === b.kind && a.ino === b.ino && (a.kind === "other" || (a.size === b.size && a.mtime === b.mtime));
}

/**
 * Whether two entries have the same content. Folders always do, unless the scans did not enter them; then their times
 * are compared. For a `.git` or a mount only the inode is, since git rewrites its index even when it only reads.
 */
export function sameContent(a: Entry, b: Entry): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind !== "folder") return a.id && b.id ? a.id === b.id : sameStamp(a, b);
  return !a.gap || !b.gap || (a.gap === "repository" || a.gap === "mount" ? a.ino === b.ino : sameStamp(a, b));
}

export function sameMode(a: Entry, b: Entry): boolean {
  return a.kind === "link" || a.mode === b.mode;
}

export function sameOwner(a: Entry, b: Entry): boolean {
  return a.uid === b.uid && a.gid === b.gid;
}

/** To the second, which is all that BusyBox can set. */
export function sameTime(a: Entry, b: Entry): boolean {
  return Math.floor(a.mtime / 1e6) === Math.floor(b.mtime / 1e6);
}

/** Whether a user would see no difference between two entries. Undefined means that the path does not exist. */
export function sameState(a: Entry | undefined, b: Entry | undefined): boolean {
  return a && b ? sameContent(a, b) && sameMode(a, b) && sameOwner(a, b) : a === b;
}

/** Whether the file is certainly unchanged since its content was saved in the entry. */
export function isCurrent({ id, unsettled, ino, size, mode, mtime, ctime }: Entry, stat: FileStat): boolean {
  if (!id || unsettled || ino !== stat.inode || size !== stat.size || mode !== stat.mode) return false;
  return mtime === Math.floor(stat.mtimeMs * 1000) && ctime === Math.floor(stat.ctimeMs * 1000);
}

/** If a scan did not enter the folder that would hold `path`, the reason why. */
export function closedAncestor(entries: Entries, path: string): Entry["gap"] {
  for (const folder of ancestorsOf(path)) {
    const entry = entries.get(folder);
    if (entry) return entry.kind === "folder" ? entry.gap : undefined;
  }
  return undefined;
}
