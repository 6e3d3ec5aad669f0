import { describeError } from "@gaia/core";
import { type Entries, type Entry, sameContent, sameMode, sameOwner, sameStamp, sameTime } from "./entry.ts";
import { ancestorsOf, gitDataOf, parentOf } from "./paths.ts";
import { GAPS } from "./report.ts";
import type { StatsByPath } from "./stat-paths.ts";
import type { PathChange, StoredTurn } from "./turn.ts";

/**
 * One step of an undo: a path goes from its present state to another. A missing side means that nothing is there. This
 * shape is stored.
 */
export interface Move {
  path: string;
  from?: Entry;
  to?: Entry;
  /** A file or folder that was too large to save comes back from where it was moved to. */
  source?: string;
  /** The turn changed its owner. */
  chown?: boolean;
  /**
   * The file may be the only copy of one that cannot be restored, so it is removed only after the restores have
   * succeeded.
   */
  mayBeCopy?: boolean;
}

/** A path that an undo does not change, and why. `wanted` is the version that it would have had. */
export interface SkippedPath {
  path: string;
  reason: string;
  wanted?: Entry;
  shown?: Entry;
}

/** What an undo or redo is going to do. This shape is stored. */
export interface Plan {
  /** Parents come before their children. */
  moves: Move[];
  leftAlone: SkippedPath[];
  notCovered: SkippedPath[];
}

export interface PlanOptions {
  redo: boolean;
  /** The paths as they are now, with their contents' ids where those could be had. */
  now: Entries;
  found: StatsByPath;
  /** When the turn ended, by the files' clock. */
  endedAt: number;
  /** A later turn, now undone, destroyed something that did not come back. */
  lostLater: boolean;
}

export const ONLY_COPY = "it may hold the only copy of what cannot come back";
export const NOT_EMPTY = "it holds files that were left alone or are not covered";
export const NO_PARENT = "its folder is gone, or has become a link";
const HELD = {
  job: "changed while a background job ran, perhaps by you",
  later: "changed after the turn was cut off",
  movedIn: "moved in from a place that is not covered",
} as const;

/** Plans an undo or redo by comparing a turn's changes with the files as they are now. It changes nothing. */
export function planFor(turn: StoredTurn, options: PlanOptions): Plan {
  const { redo, now, found, endedAt } = options;
  const plan: Plan = { moves: [], leftAlone: [], notCovered: [] };
  const sides = ({ before, after }: PathChange): [left?: Entry, wanted?: Entry] =>
    redo ? [before, after] : [after, before];
  const sources = renames(turn.changes, sides, now);
  const renamed = new Set(sources.values());
  // `lost`: some content is gone for good. `stranded`: some content is saved, but cannot be put back in its place.
  let [lost, stranded] = [false, options.lostLater];

  for (const change of turn.changes) {
    const { path, unsure, held, earlier } = change;
    const [left, wanted] = sides(change);
    const [current, error] = [now.get(path), found.get(path)];
    const refuse = (reason: string, list = plan.leftAlone): void => {
      list.push({ path, reason, wanted, shown: wanted ?? left });
      if (wanted?.kind === "file" && (!left || left.size < wanted.size) && !held) stranded = true;
    };
    if (earlier && !redo) {
      const reason = "its state before your own edit in the middle of the turn";
      plan.leftAlone.push({ path, reason, wanted: earlier.entry, shown: wanted ?? left });
    }
    const source = sources.get(path);
    if (renamed.has(path) || (redo && (held || unsure))) continue;
    if (source) plan.moves.push({ path, to: wanted, source });
    else if (error instanceof Error && !unsure) refuse(describeError(error));
    else if (!(error instanceof Error) && matchesSide(current, wanted, left)) continue;
    else if (wanted?.gap && !(left && sameStamp(left, wanted))) {
      const touched = wanted.kind === "folder" && left?.ino === wanted.ino;
      refuse(`${left ? "changed" : "deleted"}, but ${GAPS[wanted.gap]}`, plan.notCovered);
      if (wanted.kind === "other" || held) continue;
      if (touched) stranded = true;
      else lost = true;
    } else if (held) refuse(HELD[held]);
    else if (unsure ? current && current.ctime / 1000 > endedAt : !matchesSide(current, left, wanted)) {
      refuse("changed since the turn");
    } else if (left?.kind === "folder" && left.gap && left.gap !== "unreadable" && wanted?.kind !== "folder") {
      refuse(`created, but ${GAPS[left.gap]}`, plan.notCovered);
    } else if (current?.kind === "file" && current.gap && !(wanted && sameContent(current, wanted))) {
      refuse(`${GAPS[current.gap]}, so no copy of it could be kept`);
    } else {
      const mayBeCopy = !redo && !change.authored && current?.kind === "file" && current.size > 0;
      plan.moves.push({
        path,
        from: current,
        to: wanted,
        chown: left && wanted && !sameOwner(left, wanted),
        mayBeCopy,
      });
    }
  }

  holdBack(plan, ONLY_COPY, ({ from, to, mayBeCopy }) =>
    Boolean(mayBeCopy && from && (to ? lost && !sameContent(from, to) : lost || stranded)),
  );
  keepRepositoriesWhole(plan, turn, options);
  keepFoldersConsistent(plan, options);
  return plan;
}

/** Whether a turn destroyed content of which no copy was saved. */
export function losesContent({ changes }: StoredTurn): boolean {
  return changes.some(({ before, after, held }) => before?.gap && before.kind !== "other" && !after && !held);
}

/** Whether a path now matches one side of a change. Owner and time are compared only if they are what changed. */
function matchesSide(now: Entry | undefined, side: Entry | undefined, other: Entry | undefined): boolean {
  if (!now || !side) return now === side;
  // `now` has no listing of a folder, so one that the scan did not enter is compared by its times.
  const same = sameContent(side.kind === "folder" && other?.gap ? { ...now, gap: side.gap } : now, side);
  if (!same || !sameMode(now, side)) return false;
  if (!other) return true;
  if (!sameOwner(side, other)) return sameOwner(now, side);
  return side.kind !== "file" || !sameContent(side, other) || !sameMode(side, other) || sameTime(now, side);
}

/** Maps each unsaved path that was only moved, and can be moved back, to where it is now. */
function renames(
  changes: readonly PathChange[],
  sides: (change: PathChange) => [left?: Entry, wanted?: Entry],
  now: Entries,
): Map<string, string> {
  const arrivals = new Map<number, { path: string; left: Entry }>();
  for (const change of changes) {
    const [left, wanted] = sides(change);
    if (left && !wanted && (left.kind !== "folder" || left.gap)) arrivals.set(left.ino, { path: change.path, left });
  }
  const sources = new Map<string, string>();
  for (const change of changes) {
    const [left, wanted] = sides(change);
    const arrival = wanted && !left && !now.has(change.path) ? arrivals.get(wanted.ino) : undefined;
    const there = arrival && now.get(arrival.path);
    if (!wanted || !there || change.held || !(wanted.gap || arrival.left.gap) || !sameStamp(there, wanted)) continue;
    sources.set(change.path, arrival.path);
    arrivals.delete(wanted.ino);
  }
  return sources;
}

/**
 * Undoing part of a `.git` would corrupt it. One that the turn created or deleted is removed or restored whole, unless
 * it has been used since. In any other, only deleted files and modes are restored.
 */
function keepRepositoriesWhole(plan: Plan, turn: StoredTurn, { now, redo }: PlanOptions): void {
  const used = new Set(plan.leftAlone.map(({ path }) => gitDataOf(path)));
  const whole = new Set<string | undefined>();
  for (const { path, before, after } of turn.changes) {
    const git = gitDataOf(path);
    if (git === undefined) continue;
    if (git === path && (!before || !after)) whole.add(git);
    const [left, current] = [redo ? before : after, now.get(path)];
    if (left?.kind === "folder" && current && !sameTime(left, current)) used.add(git);
  }
  holdBack(plan, "git's own data, which is in use", ({ path, from, to }) => {
    const git = gitDataOf(path);
    if (git === undefined || !from || (to && sameContent(from, to))) return false;
    return !whole.has(git) || used.has(git);
  });
}

/** Keeps a folder if anything in it is kept, and creates nothing inside a folder that will not exist. */
function keepFoldersConsistent(plan: Plan, { now }: PlanOptions): void {
  const staying = [...plan.leftAlone, ...plan.notCovered].filter(({ path }) => now.has(path));
  const occupied = new Set(staying.flatMap(({ path }) => ancestorsOf(path)));
  holdBack(
    plan,
    NOT_EMPTY,
    ({ path, from, to }) => from?.kind === "folder" && to?.kind !== "folder" && occupied.has(path),
  );
  const planned = new Map<string, boolean>();
  holdBack(plan, NO_PARENT, ({ path, to, from }) => {
    const parent = parentOf(path);
    const orphan = Boolean(to && !from && !(planned.get(parent) ?? now.get(parent)?.kind === "folder"));
    if (!orphan) planned.set(path, to?.kind === "folder");
    return orphan;
  });
}

function holdBack(plan: Plan, reason: string, applies: (move: Move) => boolean): void {
  plan.moves = plan.moves.filter((move) => {
    if (!applies(move)) return true;
    plan.leftAlone.push({ path: move.path, reason, wanted: move.to, shown: move.to ?? move.from });
    return false;
  });
}
