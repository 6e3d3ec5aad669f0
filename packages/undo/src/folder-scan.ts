import { copy, withinBudget } from "./copy.ts";
import type { Entries, Gap } from "./entry.ts";
import { OverLimit } from "./limits.ts";
import type { Project } from "./project.ts";
import { Scan } from "./scan.ts";

/** A scan that fails faster than this is cheap to try again, so its failure is not remembered. */
const SLOW_MS = 1000;

/** Paths at one moment, with their contents saved. */
export interface ScanResult {
  entries: Entries;
  /** Whether some new paths were passed over. */
  partial?: boolean;
}

/**
 * Scans the project before a call whose changes cannot be predicted, or only the working folder if the project is too
 * large. It rejects rather than save part of a folder, with a message worded to follow "because".
 */
export async function scanBefore(project: Project, signal?: AbortSignal): Promise<{ base: string; entries: Entries }> {
  const { root, top, workspace } = project;
  if (top !== root && !workspace.confined) {
    const entries = await scanFolder(project, top, signal).catch((error: unknown) => {
      if (!(error instanceof OverLimit)) throw error;
    });
    // Someone who works in an ignored folder still wants all of its files back.
    if (entries?.has(root) && !entries.get(root)?.gap) return { base: top, entries };
  }
  return { base: root, entries: await scanFolder(project, root, signal) };
}

/**
 * Scans a folder after a call. It never fails for a limit, since a call that changed too much is the one that most
 * needs undoing.
 */
export async function scanAfter(project: Project, base: string, before: Entries): Promise<ScanResult> {
  const { limits, store } = project;
  const shared = store.lock.sharedScan(base);
  if (shared && haveSameGaps(before, shared.entries)) return shared;
  const scan = await walk(project, base, { known: before, before });
  const files = withinBudget(scan.unsaved, Math.min(limits.bytes, store.room()), before);
  await copy(project, files, { entries: scan.entries, deadline: scan.startedAt + limits.timeMs });
  if (scan.partial) store.lock.forgetScan();
  else store.lock.shareScan({ base, entries: scan.entries, withinLimits: false });
  return scan;
}

/** Another call's scan can replace this call's own only if it skipped the same paths as the scan before this call. */
function haveSameGaps(before: Entries, after: Entries): boolean {
  const [gapsBefore, gapsAfter] = [gapsIn(before), gapsIn(after)];
  return gapsBefore.size === gapsAfter.size && [...gapsBefore].every(([path, gap]) => gapsAfter.get(path) === gap);
}

function gapsIn(entries: Entries): Map<string, Gap> {
  const gaps = new Map<string, Gap>();
  entries.forEach(({ gap }, path) => {
    if (gap) gaps.set(path, gap);
  });
  return gaps;
}

async function scanFolder(project: Project, base: string, signal?: AbortSignal): Promise<Entries> {
  const { limits, store, excluded } = project;
  if (excluded[0] !== undefined && `${base}/`.startsWith(`${excluded[0]}/`)) {
    throw new Error("this is the checkpoints' own folder");
  }
  const shared = store.lock.sharedScan(base);
  if (shared?.withinLimits) return shared.entries;
  // Even a scan that fails may be written to the log, which the shared scan would then no longer match.
  store.lock.forgetScan();
  const recent = store.recentFailure(base, limits);
  if (recent) throw new OverLimit(recent, limits);
  const startedAt = Date.now();
  try {
    const log = store.scans(base);
    const scan = await walk(project, base, { known: log.latest(), signal });
    const { entries, unsaved } = scan;
    if (entries.get(base)?.kind !== "folder" || entries.get(base)?.gap) throw new Error("this folder cannot be read");
    if (scan.bytes > limits.bytes) throw new OverLimit("bytes", limits);
    const files = withinBudget(unsaved, store.room());
    if (unsaved.some(({ entry }) => entry.gap === "overLimit")) throw new OverLimit("disk", limits);
    const whole = await copy(project, files, { entries, deadline: startedAt + limits.timeMs, signal });
    // Saved even if it is not whole, so that the next try goes on from here.
    log.save(entries);
    if (!whole) throw new OverLimit("timeMs", limits);
    store.lock.shareScan({ base, entries, withinLimits: true });
    return entries;
  } catch (error) {
    const slow = error instanceof OverLimit && (error.limit === "timeMs" || Date.now() - startedAt > SLOW_MS);
    if (slow) store.noteFailure(base, limits, error.limit);
    throw error;
  }
}

async function walk(
  project: Project,
  base: string,
  options: { known?: Entries; before?: Entries; signal?: AbortSignal },
): Promise<Scan> {
  const [rules, [stat]] = await Promise.all([project.ruleFiles.outer(base), project.files.statMany([base])]);
  const scan = new Scan(project, { ...options, rules });
  if (stat instanceof Error) throw stat;
  if (stat) scan.start(base, stat, true);
  await scan.run();
  return scan;
}
