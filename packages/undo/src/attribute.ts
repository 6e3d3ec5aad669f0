import { type Entries, sameContent } from "./entry.ts";
import { isNamed } from "./named-paths.ts";
import type { OpenCall } from "./open-calls.ts";
import { gitDataOf } from "./paths.ts";
import type { Project } from "./project.ts";
import type { PathChange, StoredTurn } from "./turn.ts";

/** A job that ends by itself within this time counts as a short task, like a call, and not as a server. */
const TASK_MS = 2 * 60 * 1000;
/**
 * File times are rounded down, which must not make a file that was created as the call began look older than the call.
 */
const ROUNDING_MS = 1;

/** What is known of a call at the moment when its changes are collected. */
export interface CallOutcome {
  /** It is still running, so the call stays open. */
  runsOn?: boolean;
  /** It is a job that has ended by itself. */
  finished?: boolean;
  /** The files that a file tool says it wrote. */
  authored?: readonly string[];
}

/**
 * Decides which of the changes found are this call's. It drops those that belong to another open call, and sets `held`
 * on those that may be someone else's, which an undo must not touch.
 */
export function attributed(
  project: Project,
  call: OpenCall,
  { finished, authored = [] }: CallOutcome,
  {
    found: { changes: found, saved },
    turn,
    others,
  }: { found: { changes: PathChange[]; saved: Entries[] }; turn: StoredTurn; others: readonly OpenCall[] },
): PathChange[] {
  const offset = project.workspace.system.clockOffsetMs;
  const named = new Map(call.named);
  const namedByOthers = new Map(others.flatMap((other) => other.named));
  const onRecord = new Set(turn.changes.flatMap(({ path, held }) => (held ? [] : path)));
  const wasTask = finished && Date.now() - call.startedAt < TASK_MS;
  const newInodes = new Map(found.flatMap(({ before, after }) => (after && !before ? [[after.ino, after]] : [])));
  const newSince = earliestNewFile(project, call, others);
  let sources: Set<unknown> | undefined;
  const written = new Set(authored.map((path) => project.path(path)));

  const heldAs = ({ path, before, after }: PathChange): PathChange["held"] => {
    // A folder's time also moves with its children, so it says nothing about the folder itself.
    const changedAt = after && after.kind !== "folder" ? after.ctime / 1000 - offset : 0;
    if (call.abandoned && changedAt > call.lastSeenAt) return "later";
    if (call.isJob && !wasTask) {
      // A server runs for hours while the user works, so most changes may be theirs. Restoring a deleted file is safe
      // either way.
      const deleted = before && !after && newInodes.get(before.ino)?.mtime !== before.mtime;
      if (!deleted && !(isNamed(named, path) && (finished || !onRecord.has(path)))) return "job";
    }
    if (call.base === undefined || !after || after.kind === "folder" || after.ino === before?.ino) return undefined;
    // A file that is older than the call, yet was not saved before it, was moved in from a place that undo does not
    // cover.
    const slack = after.born && project.workspace.target === undefined ? ROUNDING_MS : project.tickMs(after);
    const isOld = (after.born || after.mtime) / 1000 - offset < newSince - slack;
    if (!isOld || (after.links ?? 1) > 1 || (before && call.migrated)) return undefined;
    sources ??= new Set(saved.flatMap((entries) => [...entries.values()].flatMap(({ ino, id }) => [ino, id ?? ino])));
    return sources.has(after.ino) || sources.has(after.id) ? undefined : "movedIn";
  };
  return found.flatMap((change) => {
    if (namedByOthers.size > 0 && !isNamed(named, change.path) && isNamed(namedByOthers, change.path)) return [];
    return { ...change, held: heldAs(change), authored: written.has(change.path) || undefined };
  });
}

/**
 * The time from which a file counts as created rather than moved in. That is the call's start, unless another call was
 * running before it, and so may have created files between this call's scan and its start.
 */
function earliestNewFile(project: Project, call: OpenCall, others: readonly OpenCall[]): number {
  const { startedAt, requestedAt = Infinity } = call;
  const othersStartedAt = Math.min(...others.filter(({ isJob }) => !isJob).map((other) => other.startedAt));
  return Math.min(startedAt, Math.max(requestedAt - project.tickMs(), othersStartedAt));
}

/**
 * Drops the changes that git itself made in a `.git` folder, as `git checkout` does, since those cannot be undone file
 * by file. They are kept if the `.git` was created or deleted, lost objects, or only had files deleted or their modes
 * changed.
 */
export function withoutGitInternals(changes: readonly PathChange[]): PathChange[] {
  const [written, damaged] = [new Set<string>(), new Set<string>()];
  for (const { path, before, after } of changes) {
    const git = gitDataOf(path);
    if (git === undefined) continue;
    if (path === git ? !before || !after : !after && path.startsWith(`${git}/objects/`)) damaged.add(git);
    else if (path !== git && after && !(before && sameContent(before, after))) written.add(git);
  }
  return changes.filter(({ path }) => {
    const git = gitDataOf(path);
    return git === undefined || damaged.has(git) || !written.has(git);
  });
}
