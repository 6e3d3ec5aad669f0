import { join } from "node:path";
import type { Workspace } from "@gaia/core";
import { inParallel } from "./in-parallel.ts";
import type { LeftOut } from "./left-out.ts";
import type { ReadGate } from "./read-gate.ts";
import { batchesOf, countLines, findRipgrep, literally } from "./ripgrep.ts";
import { isAscii, type LineMatch, type Scan, scanFile } from "./scan-file.ts";

/** Every file that `looksBinary` holds one of these control codes, or a NUL. */
const BINARY_CLUE = "--regexp=(?-u:[\\x01-\\x06\\x10-\\x1a\\x1c-\\x1f])";
/** Every file that `holdsCredentials` holds one of these words, or is one of git's own. */
const KEY_CLUES = ["PRIVATE KEY", "PuTTY-User-Key", "AGE-SECRET-KEY"].map(literally);
const GIT_FILE = /\.git([\\/]|\w+$)/i;
const UNDECODED_LINES = ["--invert-match", "--regexp=^[^\\x{FFFD}]*$"];

export interface ContentQuery {
  root: string;
  /** Relative to `root`, in the order that matches are wanted. */
  files: readonly string[];
  /** Those of the files that are links, which ripgrep does not follow. */
  links: ReadonlySet<string>;
  needle: string;
  maxResults: number;
  gate: ReadGate | undefined;
  /** Gets the files that could not be searched, whether or not they hold the needle. */
  leftOut: LeftOut;
  /** Ends the counting; what was found by then is given. */
  deadline: AbortSignal;
  signal: AbortSignal;
}

export interface ContentMatches {
  matches: (LineMatch & { path: string })[];
  total: number;
}

/** Counts every matching line, then reads the first few. ripgrep only ever counts, so results do not depend on it. */
export async function searchContent(workspace: Workspace, query: ContentQuery): Promise<ContentMatches> {
  const { root, files, needle, maxResults, gate, leftOut, deadline, signal } = query;
  const scan = (file: string, keep: number, until: AbortSignal): Promise<Scan> =>
    scanFile(workspace, join(root, file), { needle, keep, stopEarly: keep > 0, gate, signal: until }).catch(() => {
      if (!until.aborted) leftOut.unreadable.push(file);
      return { count: 0, matches: [] };
    });

  const counts = await countWithRipgrep(workspace, query);
  const unsettled = files.filter((file) => !counts.has(file));
  await inParallel(unsettled, deadline, async (file) => {
    const { count, problem } = await scan(file, 0, deadline);
    counts.set(file, count);
    if (problem) leftOut[problem].push(file);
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
  return { matches, total };
}

/** The counts that ripgrep can vouch for. A file that may be binary, a key or in another encoding is the scanner's. */
async function countWithRipgrep(
  workspace: Workspace,
  { root, files, links, needle, gate, deadline }: ContentQuery,
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  const ripgrep = await findRipgrep(workspace);
  if (ripgrep === undefined) return counts;
  const doubts = [[BINARY_CLUE, ...(gate ? KEY_CLUES : [])], ...(isAscii(needle) ? [] : [UNDECODED_LINES])];
  // U+FFFD stands for a byte that is not UTF-8, and such a name cannot be opened again.
  const plain = files.filter(
    (file) => !links.has(file) && !file.includes("\uFFFD") && !GIT_FILE.test(`${root}/${file}`),
  );
  for (const batch of batchesOf(plain)) {
    const [found, ...doubted] = await Promise.all(
      [[literally(needle)], ...doubts].map((patterns) =>
        countLines(workspace, ripgrep, { root, patterns, signal: deadline }, batch),
      ),
    );
    for (const file of batch.files) {
      const count = found?.get(file);
      if (count !== undefined && doubted.every((clues) => clues.get(file) === 0)) counts.set(file, count);
    }
  }
  return counts;
}
