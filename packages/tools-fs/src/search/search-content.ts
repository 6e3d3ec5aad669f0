import { join } from "node:path";
import type { Workspace } from "@gaia/core";
import { inParallel } from "./in-parallel.ts";
import { batchesOf, countLines, findRipgrep } from "./ripgrep.ts";
import { type LineMatch, type Scan, scanFile } from "./scan-file.ts";

export interface ContentQuery {
  root: string;
  /** Relative to `root`, in the order that matches are wanted. */
  files: readonly string[];
  /** Those of the files that are links, which ripgrep does not follow. */
  links: ReadonlySet<string>;
  needle: string;
  maxResults: number;
  /** Ends the counting; what was found by then is given. */
  deadline: AbortSignal;
  signal: AbortSignal;
}

export interface ContentMatches {
  matches: (LineMatch & { path: string })[];
  total: number;
  unreadable: string[];
}

/** Counts every matching line, then reads the first few. ripgrep only ever counts, so results do not depend on it. */
export async function searchContent(workspace: Workspace, query: ContentQuery): Promise<ContentMatches> {
  const { root, files, needle, maxResults, deadline, signal } = query;
  const unreadable = new Set<string>();
  const scan = (file: string, keep: number, until: AbortSignal): Promise<Scan> =>
    scanFile(workspace, join(root, file), { needle, keep, stopEarly: keep > 0, signal: until }).catch(() => {
      if (!until.aborted) unreadable.add(file);
      return { count: 0, matches: [] };
    });

  const { counts, unsettled } = await countWithRipgrep(workspace, query);
  await inParallel(unsettled, deadline, async (file) => {
    counts.set(file, (await scan(file, 0, deadline)).count);
  });

  const shown: { path: string; keep: number; lines?: LineMatch[] }[] = [];
  let total = 0;
  for (const path of files) {
    const count = counts.get(path) ?? 0;
    if (count > 0 && total < maxResults) shown.push({ path, keep: Math.min(count, maxResults - total) });
    total += count;
  }
  await inParallel(shown, signal, async (file) => {
    file.lines = (await scan(file.path, file.keep, signal)).matches;
  });
  const matches = shown.flatMap(({ path, lines = [] }) => lines.map((line) => ({ path, ...line })));
  return { matches, total, unreadable: [...unreadable].sort() };
}

/** The counts that ripgrep can vouch for, and the files that are left for the scanner. */
async function countWithRipgrep(
  workspace: Workspace,
  { root, files, links, needle, deadline }: ContentQuery,
): Promise<{ counts: Map<string, number>; unsettled: readonly string[] }> {
  const counts = new Map<string, number>();
  const ripgrep = await findRipgrep(workspace);
  if (ripgrep === undefined) return { counts, unsettled: files };
  // Other bytes mean different characters in different encodings, so such a match is only a candidate.
  const exact = /^[\0-\x7f]*$/.test(needle);
  // U+FFFD stands for a byte that is not UTF-8, and such a name cannot be opened again.
  const isOdd = (file: string): boolean => links.has(file) || file.includes("\uFFFD");
  const unsettled = files.filter(isOdd);
  for (const batch of batchesOf(unsettled.length === 0 ? files : files.filter((file) => !isOdd(file)))) {
    const found = await countLines(workspace, ripgrep, { root, needle, signal: deadline }, batch);
    for (const file of batch.files) {
      const count = found?.get(file);
      if (!found || (count && !exact)) unsettled.push(file);
      else if (count) counts.set(file, count);
    }
  }
  return { counts, unsettled };
}
