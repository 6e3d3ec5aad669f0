import { type Entries, type Entry, versionOf } from "./entry.ts";
import { Scan, type ScanOptions } from "./scan.ts";

/** A folder at one moment. */
export interface Snapshot {
  entries: Entries;
  /** The files that ignore rules came from, by raw absolute path, and their versions when every path was last judged. */
  rules: [string, string][];
  /** The version of the user's index at the last look for tracked files among the ignored ones. */
  index: string;
  /** Whether some new paths were passed over. */
  partial: boolean;
}

type Row = [string, ...unknown[]];

/** Records a folder before a turn, by today's ignore rules. Throws `OverLimit` rather than record it in part. */
export async function snapshotBefore(options: ScanOptions, previous: Snapshot | undefined): Promise<Snapshot> {
  const { base, rules } = options;
  const index = rules.indexVersion();
  const scan = new Scan(options, { known: previous?.entries, lenient: false });
  const ruleFiles = (entries: Entries): string[] =>
    [...entries.keys()].filter((path) => path.endsWith(".gitignore")).map((path) => `${base}/${path}`);

  // Asking git about every path would double the cost, so verdicts stand while the rules do.
  if (previous?.rules.every(([path, version]) => versionOf(path) === version)) {
    const hasIgnored = (): boolean => [...previous.entries.values()].some(({ gap }) => gap === "ignored");
    const tracked = index !== previous.index && hasIgnored() ? await rules.trackedDespiteRules() : undefined;
    const entries = await scan.run((path, old) => old && old.gap === "ignored" && !tracked?.has(path));
    const sources = new Set(previous.rules.map(([path]) => path));
    // A new file of rules has no version yet, so the next checkpoint judges afresh.
    const added = ruleFiles(entries).flatMap((path): [string, string][] => (sources.has(path) ? [] : [[path, ""]]));
    return { entries, rules: [...previous.rules, ...added], index, partial: false };
  }
  const entries = await scan.run(() => undefined);
  const sources = [...(await rules.outerSources()), ...ruleFiles(entries)];
  return { entries, rules: sources.map((path) => [path, versionOf(path)]), index, partial: false };
}

/**
 * Records a folder after a turn. A path that was there before keeps its verdict, whatever the turn did to the rules.
 * No limit makes this fail, since the turn that went wild is the one that most needs undoing.
 */
export async function snapshotAfter(options: ScanOptions, before: Snapshot): Promise<Snapshot> {
  const scan = new Scan(options, { known: before.entries, lenient: true });
  const entries = await scan.run((_, old) => old && old.gap === "ignored");
  const isNewRuleFile = (path: string): boolean => path.endsWith(".gitignore") && !before.entries.has(path);
  const added = [...entries.keys()]
    .filter(isNewRuleFile)
    .map((path): [string, string] => [`${options.base}/${path}`, ""]);
  return { entries, rules: [...before.rules, ...added], index: before.index, partial: scan.partial };
}

/** Whether saving `next` over `saved` would tell a later scan nothing new. */
export function addsNothing(next: Snapshot, saved: Snapshot | undefined): boolean {
  if (saved?.entries.size !== next.entries.size || saved.index !== next.index) return false;
  for (const [path, entry] of next.entries) {
    const old = saved.entries.get(path);
    if (old !== entry && !(old && String(rowOf(path, old)) === String(rowOf(path, entry)))) return false;
  }
  return String(saved.rules) === String(next.rules);
}

/** Rows take half the time and room of objects. */
export function encodeSnapshot({ entries, ...rest }: Snapshot): string {
  return JSON.stringify({ ...rest, rows: Array.from(entries, ([path, entry]) => rowOf(path, entry)) });
}

/** Throws if the text is not a snapshot. */
export function decodeSnapshot(text: string): Snapshot {
  const { rows, rules, index, partial } = JSON.parse(text) as Omit<Snapshot, "entries"> & { rows: Row[] };
  const entries: Entries = new Map();
  for (const [path, kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled] of rows) {
    entries.set(path, { kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled } as Entry);
  }
  return { entries, rules, index, partial };
}

function rowOf(path: string, { kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled }: Entry): Row {
  return [path, kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled];
}
