import { type Entries, sameContent } from "./entry.ts";
import { isNamed } from "./named-paths.ts";
import type { OpenCall } from "./open-calls.ts";
import { gitDataOf } from "./paths.ts";
import type { Project } from "./project.ts";
import type { Change, Turn } from "./turn.ts";

/** A job that ends by itself within this time is taken for a task, like a call, and not for a server. */
const TASK_MS = 2 * 60 * 1000;
/** A file that is made in the same tick as the call's record must not seem older for being rounded down. */
const ROUNDING_MS = 1;

/** What is known of a call at the moment when its changes are collected. */
export interface Outcome {
  /** It goes on, so it stays open. */
  runsOn?: boolean;
  /** It is a job that has ended by itself. */
  finished?: boolean;
  /** The files that a file tool says it wrote. */
  authored?: readonly string[];
}

/** Leaves out what belongs to another open call, and marks what an undo must not touch. */
export function attributed(
  project: Project,
  call: OpenCall,
  { finished, authored = [] }: Outcome,
  {
    found: { changes: found, saved },
    turn,
    others,
  }: { found: { changes: Change[]; saved: Entries[] }; turn: Turn; others: readonly OpenCall[] },
): Change[] {
  const offset = project.workspace.system.clockOffsetMs;
  const named = new Map(call.named);
  const namedByOthers = new Map(others.flatMap((other) => other.named));
  const onRecord = new Set(turn.changes.flatMap(({ path, held }) => (held ? [] : path)));
  const wasTask = finished && Date.now() - call.startedAt < TASK_MS;
  const newInodes = new Map(found.flatMap(({ before, after }) => (after && !before ? [[after.ino, after]] : [])));
  let sources: Set<unknown> | undefined;
  const written = new Set(authored.map((path) => project.path(path)));

  const heldAs = ({ path, before, after }: Change): Change["held"] => {
    // A folder's time also moves with its children, so it says nothing about the folder itself.
    const changedAt = after && after.kind !== "folder" ? after.ctime / 1000 - offset : 0;
    if (call.abandoned && changedAt > call.lastSeenAt) return "later";
    if (call.isJob && !wasTask) {
      // A server runs for hours while the user works. Bringing back what was deleted takes nothing from them.
      const deleted = before && !after && newInodes.get(before.ino)?.mtime !== before.mtime;
      if (!deleted && !(isNamed(named, path) && (finished || !onRecord.has(path)))) return "job";
    }
    if (call.base === undefined || !after || after.kind === "folder" || after.ino === before?.ino) return undefined;
    // A file that is older than the call, yet was not saved before it, came from somewhere else.
    const slack = after.born && project.workspace.target === undefined ? ROUNDING_MS : project.tickMs(after);
    const isOld = (after.born || after.mtime) / 1000 - offset < call.startedAt - slack;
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
 * Leaves out what git itself did in a `.git` that lies in a named tree, as `git checkout` does: that cannot be taken
 * back file by file. A `.git` that came, went, lost objects or only had files deleted or their modes set is kept.
 */
export function withoutGitsWork(changes: readonly Change[]): Change[] {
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
