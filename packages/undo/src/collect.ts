import { attributed, type CallOutcome, withoutGitInternals } from "./attribute.ts";
import { closedAncestor, type Entries, sameState } from "./entry.ts";
import { scanAfter } from "./folder-scan.ts";
import { isNamed, namedAfter } from "./named-paths.ts";
import type { OpenCall, OpenCalls, Recorded } from "./open-calls.ts";
import { isWithin } from "./paths.ts";
import type { Project } from "./project.ts";
import { compare, mayHaveChanges, merged, type PathChange, type StoredTurn } from "./turn.ts";

/** Finds what an open call has changed so far, and adds that to its turn's record. */
export async function collect(project: Project, calls: OpenCalls, call: OpenCall, outcome: CallOutcome): Promise<void> {
  const { store } = project;
  const name = store.find("turns", call.turn.id);
  const turn: StoredTurn = name
    ? store.read("turns", name)
    : { id: call.turn.id, label: call.turn.label, endedAt: 0, changes: [] };
  const found = await changesOf(project, calls, call);
  const others = calls.list().filter(({ id }) => id !== call.id);
  const all = found ? attributed(project, call, outcome, { found, turn, others }) : [];
  // If a job's turn has been undone already, only changes that are surely the job's start a new record.
  const changes = call.isJob && !name ? all.filter(isOwn) : all;
  const news = changes.length > 0 || (!call.isJob && (call.uncovered || call.beyond?.length)) || !found;

  if (news || (!call.isJob && (outcome.runsOn || found?.closed.length))) {
    turn.changes = merged(turn.changes, changes);
    turn.endedAt = call.abandoned ? call.lastSeenAt : Date.now() + 1;
    turn.uncovered ??= found ? call.uncovered : "its checkpoint is damaged";
    turn.beyond = [...new Map([...(turn.beyond ?? []), ...(call.beyond ?? [])].map((n) => [n.path, n])).values()];
    turn.interrupted ||= call.abandoned && !call.isJob;
    turn.partial ||= found?.partial;
    turn.overlapped ||= call.base !== undefined && others.some((it) => it.turn.id !== turn.id && !it.isJob);
    if (found?.closed.length) {
      const offset = project.workspace.system.clockOffsetMs;
      const window = { folders: found.closed, from: call.startedAt + offset, to: turn.endedAt + offset };
      turn.unwatched = [...(turn.unwatched ?? []), window];
    }
    if (mayHaveChanges(turn)) turn.unwatched = undefined;
    // A job's changes belong to the turn that started it, so they do not move that turn to the top of the stack.
    store.save(turn, call.isJob ? undefined : store.nextNumber("turns"));
    if (changes.length > 0 && !call.isJob) for (const each of store.names("redo")) store.discard("redo", each);
  }
  const own = changes.filter(isOwn);
  calls.share(own, call);
  if (!outcome.runsOn) return calls.discard(call.id);
  const settled = [
    ...calls.recorded(call.id),
    ...own.filter(({ path, after }) => found?.last.has(path) && found.last.get(path)?.after === after),
  ];
  calls.setRecorded(call.id, [...new Map(settled.map(({ path, after }) => [path, { path, after }])).values()]);
  calls.markJob(call.id);
}

function isOwn({ held }: PathChange): boolean {
  return held !== "job" && held !== "later";
}

interface FoundChanges {
  /** In the order in which they happened. */
  changes: PathChange[];
  /** By path, the changes that no other call has changed again since. */
  last: Map<string, PathChange>;
  /** What was there before the call. */
  saved: Entries[];
  partial: boolean;
  /** The ignored folders that the scan did not enter. */
  closed: string[];
}

/** Undefined if what was saved before the call is damaged. */
async function changesOf(project: Project, calls: OpenCalls, call: OpenCall): Promise<FoundChanges | undefined> {
  const saved = calls.before(call);
  if (!saved) return undefined;
  const { base } = call;
  const paths = new Map(call.named);
  const recorded = calls.recorded(call.id);
  const parts: { before: Entries; earlier: PathChange[]; last: PathChange[]; partial?: boolean }[] = [];
  const closed: string[] = [];
  if (base !== undefined) {
    const inScan = (path: string): boolean =>
      isWithin(base, path) && !project.excluded.some((excluded) => isWithin(excluded, path));
    const start = rebased(saved.scanned, recorded, inScan);
    // Its agent may have died after the shared scan was taken.
    if (call.abandoned) project.store.lock.forgetScan();
    const after = await scanAfter(project, base, start.before);
    parts.push({ ...start, last: compare(start.before, after.entries), partial: after.partial });
    project.store.scans(base).save(after.entries);
    after.entries.forEach(({ gap, kind }, path) => {
      if (gap === "ignored" && kind === "folder") closed.push(path);
    });
  }
  if (paths.size > 0) {
    const start = rebased(saved.named, recorded, (path) => isNamed(paths, path));
    const after = await namedAfter(project, paths, start.before);
    parts.push({ ...start, last: compare(start.before, after.entries, (path) => paths.has(path)), ...after });
  }
  // If the scan and the named paths both saw a change, the named paths' version wins, unless only the scan saved the
  // content.
  const join = (changes: PathChange[]): Map<string, PathChange> => {
    const all = new Map<string, PathChange>();
    for (const change of changes) if (!change.before?.gap || !all.has(change.path)) all.set(change.path, change);
    return all;
  };
  const last = join(parts.flatMap((part) => part.last));
  const changes = [
    ...join(parts.flatMap(({ earlier }) => earlier)).values(),
    ...withoutGitInternals([...last.values()]),
  ];
  const partial = parts.some((part) => part.partial);
  return { changes, last, saved: parts.map(({ before }) => before), partial, closed };
}

/**
 * Applies the changes that are recorded already to a call's starting state. `earlier` is what this call had changed
 * before another call changed the same path.
 */
function rebased(
  saved: Entries,
  recorded: readonly Recorded[],
  covers: (path: string) => boolean,
): { before: Entries; earlier: PathChange[] } {
  const before = recorded.length > 0 ? new Map(saved) : saved;
  const earlier: PathChange[] = [];
  for (const change of recorded) {
    const { path, after, later } = change;
    const old = before.get(path);
    if (!covers(path) || closedAncestor(before, path)) continue;
    if (later && !sameState(old, change.before)) earlier.push({ path, before: old, after: change.before });
    if (!after) before.delete(path);
    // A folder keeps its own `gap`: whether it was entered at the start does not depend on another call's scan.
    else before.set(path, old?.kind === "folder" && after.kind === "folder" ? { ...after, gap: old.gap } : after);
  }
  return { before, earlier };
}
