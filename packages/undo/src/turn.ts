import { type Entries, type Entry, type Gap, parentOf, sameStamp, sameState, statsAt } from "./entry.ts";

/** What a turn did to one raw path. A missing side means that nothing was there. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
  /** How the turn left it is not known, so only its time can show that nobody has touched it since. */
  unsure?: true;
}

/** A change that cannot be taken back. */
export interface Miss {
  path: string;
  /** A folder is "touched" when a name in it came or went. */
  what: "created" | "changed" | "deleted" | "touched";
  gap: Gap | "movedIn";
}

/** A turn that can be undone. This shape is stored. */
export interface Turn {
  label: string;
  /** In milliseconds since 1970, as is `endedAt`. */
  startedAt: number;
  endedAt: number;
  /** Parents come before their children. */
  changes: Change[];
  misses: Miss[];
  /** Why nothing is known of this turn. */
  uncovered?: string;
  interrupted?: boolean;
  /** Another agent's turn ran in the folder at the same time. */
  overlapped?: boolean;
  partial?: boolean;
}

/** What changed between two scans of the raw folder `base`. */
export function compare(
  base: string,
  before: Entries,
  after: Entries,
  { startedAt, endedAt, interrupted }: Pick<Turn, "startedAt" | "endedAt" | "interrupted">,
): Pick<Turn, "changes" | "misses"> {
  const changes: Change[] = [];
  const misses: Miss[] = [];
  for (const [path, old] of before) {
    const now = after.get(path);
    if (now === old) continue;
    const hiddenBy = now ? undefined : closedAncestor(after, path);
    if (old.gap) {
      const changed = now ? old.gap !== "repository" && !sameStamp(old, now) : !hiddenBy;
      const what = !now ? "deleted" : old.kind === "folder" && now.ino === old.ino ? "touched" : "changed";
      if (changed) misses.push({ path, what, gap: old.gap });
    } else if (hiddenBy) {
      if (hiddenBy === "unreadable") changes.push({ path, before: old, unsure: true });
    } else if (!sameState(old, now)) changes.push({ path, before: old, after: now });
  }

  let inodes: Set<number> | undefined;
  for (const [path, now] of after) {
    if (before.has(path) || closedAncestor(before, path)) continue;
    if (now.gap && now.gap !== "large" && now.gap !== "overLimit" && now.gap !== "unreadable") {
      misses.push({ path, what: "created", gap: now.gap });
      continue;
    }
    // A file that is older than the turn, yet was not in the checkpoint, came from somewhere that is not covered.
    // Removing it would not put it back there.
    inodes ??= new Set([...before.values()].filter((entry) => entry.id).map((entry) => entry.ino));
    const movedIn = now.kind !== "folder" && !inodes.has(now.ino) && bornBefore(base, path, startedAt);
    if (movedIn) misses.push({ path, what: "created", gap: "movedIn" });
    else changes.push({ path, after: now });
  }

  for (const change of interrupted ? changes : []) {
    // A folder's time also moves with its children, so it says nothing about the folder itself.
    if (change.after && change.after.kind !== "folder" && change.after.ctime / 1000 > endedAt) change.unsure = true;
  }
  return { changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)), misses };
}

/** Whether a turn deserves a place in the history. One that only made ignored files, such as caches, does not. */
export function isEventful({ changes, misses }: Turn): boolean {
  return (
    changes.length > 0 || misses.some(({ what, gap }) => what === "changed" || what === "deleted" || gap === "movedIn")
  );
}

/** Why a scan did not look inside the folder that would hold `path`, if it did not. */
function closedAncestor(entries: Entries, path: string): Entry["gap"] {
  while (path !== "") {
    path = parentOf(path);
    const entry = entries.get(path);
    if (entry) return entry.kind === "folder" ? entry.gap : undefined;
  }
  return undefined;
}

function bornBefore(base: string, path: string, time: number): boolean {
  try {
    // It is zero where the file system does not keep it.
    const born = statsAt(base, path)?.birthtimeMs ?? 0;
    return born > 0 && born < time;
  } catch {
    return false;
  }
}
