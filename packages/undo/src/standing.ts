import { type Entry, entryOf, parentOf, sameState, statsAt } from "./entry.ts";
import { idOf, readContent } from "./objects.ts";
import type { Change, Turn } from "./turn.ts";

/** A change set against the disk of today. */
export interface Standing {
  change: Change;
  now: Entry | undefined;
  /** As the turn left it, as it was before the turn, or neither. */
  state: "asLeft" | "asBefore" | "changed";
}

/**
 * Looks at each path that a turn changed, parents first, without following a link anywhere along it.
 * `enter` is called before a folder is looked into.
 */
export function standings(base: string, turn: Turn, enter: (folder: string) => void = () => {}): Standing[] {
  const folders = new Map<string, boolean>();
  const isFolder = (path: string): boolean => {
    if (!folders.has(path)) {
      folders.set(path, look(path)?.kind === "folder");
      if (folders.get(path)) enter(path);
    }
    return folders.get(path) === true;
  };
  const look = (path: string): Entry | undefined => {
    try {
      const stats = path === "" || isFolder(parentOf(path)) ? statsAt(base, path) : undefined;
      return stats && entryOf(stats);
    } catch {
      return undefined;
    }
  };

  return turn.changes.map((change) => {
    const { path, before, after, unsure } = change;
    const now = look(path);
    if (now) identify(base, change, now);
    const untouched = unsure ? !now || now.ctime / 1000 <= turn.endedAt : sameState(now, after);
    return { change, now, state: sameState(now, before) ? "asBefore" : untouched ? "asLeft" : "changed" };
  });
}

/** Hashes a file or link, unless its size already shows that it is neither of the versions that were kept. */
function identify(base: string, { path, before, after }: Change, now: Entry): void {
  if (![before, after].some((entry) => entry?.id && entry.kind === now.kind && entry.size === now.size)) return;
  try {
    now.id = idOf(readContent(base, path, now, now.size));
  } catch {
    // It is then compared by its inode, size and time.
  }
}
