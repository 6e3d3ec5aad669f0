import { attributed, type Outcome, withoutGitsWork } from "./attribute.ts";
import { closedAncestor, type Entries, sameState } from "./entry.ts";
import { scanAfter } from "./folder-scan.ts";
import { isNamed, namedAfter } from "./named-paths.ts";
import type { OpenCall, OpenCalls, Recorded } from "./open-calls.ts";
import { isWithin } from "./paths.ts";
import type { Project } from "./project.ts";
import { type Change, compare, isEventful, merged, type Turn } from "./turn.ts";

/** Finds what an open call has changed so far, and adds that to its turn's record. */
export async function collect(project: Project, calls: OpenCalls, call: OpenCall, outcome: Outcome): Promise<void> {
  const { store } = project;
  const name = store.find("turns", call.turn.id);
  const turn: Turn = name
    ? store.read("turns", name)
    : { id: call.turn.id, label: call.turn.label, endedAt: 0, changes: [] };
  const found = await changesOf(project, calls, call);
  const others = calls.list().filter(({ id }) => id !== call.id);
  const all = found ? attributed(project, call, outcome, { found, turn, others }) : [];
  // Once a job's turn has been undone, only what is surely the job's gives it a record again.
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
    if (isEventful(turn)) turn.unwatched = undefined;
    // A job's changes belong to the turn that started it, so that turn takes its place at once and keeps it.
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

function isOwn({ held }: Change): boolean {
  return held !== "job" && held !== "later";
}

interface Findings {
  /** In the order in which they happened. */
  changes: Change[];
  /** Those that no other call's change to the same path came after. */
  last: Map<string, Change>;
  /** What was there before the call. */
  saved: Entries[];
  partial: boolean;
  /** The ignored folders that the scan did not enter. */
  closed: string[];
}

/** Undefined if what was saved before the call is damaged. */
async function changesOf(project: Project, calls: OpenCalls, call: OpenCall): Promise<Findings | undefined> {
  const saved = calls.before(call);
  if (!saved) return undefined;
  const { base } = call;
  const paths = new Map(call.named);
  const recorded = calls.recorded(call.id);
  const parts: { before: Entries; earlier: Change[]; last: Change[]; partial?: boolean }[] = [];
  const closed: string[] = [];
  if (base !== undefined) {
    const inScan = (path: string): boolean =>
      isWithin(base, path) && !project.excluded.some((excluded) => isWithin(excluded, path));
    const start = rebased(saved.scanned, recorded, inScan);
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
  // Where both saw a change, the named paths' record counts, unless only the scan has the content.
  const join = (changes: Change[]): Map<string, Change> => {
    const all = new Map<string, Change>();
    for (const change of changes) if (!change.before?.gap || !all.has(change.path)) all.set(change.path, change);
    return all;
  };
  const last = join(parts.flatMap((part) => part.last));
  const changes = [...join(parts.flatMap(({ earlier }) => earlier)).values(), ...withoutGitsWork([...last.values()])];
  const partial = parts.some((part) => part.partial);
  return { changes, last, saved: parts.map(({ before }) => before), partial, closed };
}

/** Brings a call's starting point up to date with what is on record already, and gives what it did before that. */
function rebased(
  saved: Entries,
  recorded: readonly Recorded[],
  covers: (path: string) => boolean,
): { before: Entries; earlier: Change[] } {
  const before = recorded.length > 0 ? new Map(saved) : saved;
  const earlier: Change[] = [];
  for (const change of recorded) {
    const { path, after, later } = change;
    const old = before.get(path);
    if (!covers(path) || closedAncestor(before, path)) continue;
    if (later && !sameState(old, change.before)) earlier.push({ path, before: old, after: change.before });
    if (!after) before.delete(path);
    // What a folder holds was either listed at the start or not, whatever another scan made of it.
    else before.set(path, old?.kind === "folder" && after.kind === "folder" ? { ...after, gap: old.gap } : after);
  }
  return { before, earlier };
}
