import { type Entries, versionOf } from "./entry.ts";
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
