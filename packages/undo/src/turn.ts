import { closedAncestor, type Entries, type Entry, sameState, sameTime, UNSEEN } from "./entry.ts";
import { byPath } from "./paths.ts";

/** What a turn did to one path. A missing side means that nothing was there; one with a `gap` is not saved. */
export interface PathChange {
  path: string;
  before?: Entry;
  after?: Entry;
  /** Its state after the turn is unknown, so only its change time can show that nobody has touched it since. */
  unsure?: true;
  /**
   * Why an undo must leave it alone. It may be someone else's work, done while a `job` ran or `later` than a turn that
   * was cut off; or it was `movedIn` from a place that was not saved.
   */
  held?: "job" | "later" | "movedIn";
  /** A file tool wrote it, so it is not the copy of another file. */
  authored?: true;
  /** Someone else changed it between two calls of the turn. `before` is their version, and this is the first one. */
  earlier?: { entry?: Entry };
}

/**
 * Folders that a scan did not enter, and the period in which a call could have changed them, by their machine's clock.
 */
export interface Unwatched {
  folders: string[];
  from: number;
  to: number;
}

/** A turn that can be undone. This shape is stored. */
export interface StoredTurn {
  id: string;
  label: string;
  /** In milliseconds since 1970. */
  endedAt: number;
  /** Parents come before their children. */
  changes: PathChange[];
  /** Why some of its changes are not known. */
  uncovered?: string;
  /** What it did that was not saved and is not among `changes`, such as a restart of a service. */
  beyond?: { path: string; reason: string }[];
  unwatched?: Unwatched[];
  interrupted?: boolean;
  /** Another agent's call ran in the folder at the same time. */
  overlapped?: boolean;
  partial?: boolean;
}

/** What changed between two scans. `timed` picks the paths for which a new modification time alone is a change. */
export function compare(before: Entries, after: Entries, timed: (path: string) => boolean = () => false): PathChange[] {
  const changes: PathChange[] = [];
  let kept = 0;
  before.forEach((old, path) => {
    const now = after.get(path);
    if (now) kept++;
    if (now === old) return;
    const hiddenBy = now ? (now.ino === UNSEEN ? now.gap : undefined) : closedAncestor(after, path);
    if (hiddenBy === "unreadable" && !old.gap) changes.push({ path, before: old, unsure: true });
    if (hiddenBy) return;
    const retimed = now?.kind === "file" && !sameTime(old, now) && timed(path);
    if (retimed || !sameState(old, now)) changes.push({ path, before: old, after: now });
  });
  if (kept === after.size) return changes;
  after.forEach((now, path) => {
    if (!before.has(path) && !closedAncestor(before, path)) changes.push({ path, after: now });
  });
  return changes;
}

/** Adds the changes of one more call to those of its turn. */
export function merged(changes: readonly PathChange[], more: readonly PathChange[]): PathChange[] {
  const all = new Map(changes.map((change) => [change.path, change]));
  for (const next of more) {
    const { path } = next;
    const first = all.get(path);
    if (!first || (first.held && first.held !== "movedIn" && !next.held)) all.set(path, next);
    // A doubtful change is left out, so an undo reports it as "changed since". One that is recorded already was
    // collected twice, after a kill.
    else if (next.held === "job" || next.held === "later") continue;
    else if (sameState(first.after, next.after) && !sameState(next.before, next.after)) continue;
    else if (!first.unsure && !sameState(first.after, next.before)) {
      all.set(path, { ...next, earlier: first.earlier ?? { entry: first.before } });
    } else if (sameState(first.before, next.after) && !next.unsure && !first.earlier) all.delete(path);
    else {
      const authored = first.authored && next.authored;
      const held = next.after ? (first.held ?? next.held) : undefined;
      all.set(path, { ...next, before: first.before, earlier: first.earlier, held, authored });
    }
  }
  return [...all.values()].sort(byPath);
}

/** Whether a turn changed something, or may have, so that an undo must not skip it. */
export function mayHaveChanges({ changes, uncovered, beyond }: StoredTurn): boolean {
  return changes.length > 0 || uncovered !== undefined || (beyond ?? []).length > 0;
}
