import { isLinkFailure, type Workspace } from "@gaia/core";
import { join } from "@gaia/core/path";
import { inParallel } from "./in-parallel.ts";
import type { LeftOut } from "./left-out.ts";
import type { ReadGate } from "./read-gate.ts";
import { batchesOf, countLines, filesMatching, findRipgrep, literally, roughly, type Search } from "./ripgrep.ts";
import { type FileScan, isAscii, type LineMatch, type ScanRequest, scanFile } from "./scan-file.ts";
import { countWithGrep, linesWithGrep } from "./target-grep.ts";

/**
 * Every file that `looksBinary` holds one of these control codes, or a NUL. ripgrep finds literals faster than a
 * character class.
 */
const BINARY_SIGNS = [..."\x01\x02\x03\x04\x05\x06\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"];
/** Every file that `holdsCredentials` holds one of these words, or is one of git's own. */
const KEY_WORDS = ["PRIVATE KEY", "PuTTY-User-Key", "AGE-SECRET-KEY"];
const GIT_FILE = /\.git([\\/]|\w+$)/i;
/** Git's own files, and names that are not UTF-8, which would not be recognised in ripgrep's output. */
const NOT_FOR_RIPGREP = new RegExp(`${GIT_FILE.source}|[\\p{Cs}\\uFFFD]`, "iu");
const UNDECODED_LINES = ["--invert-match", "--regexp=^[^\\x{FFFD}]*$"];
/** Small files on another machine are fetched this many at a time. A larger one is streamed by itself. */
const FETCH = { files: 500, maxBytes: 256 * 1024 };
/** Reading this little here is quicker than starting ripgrep again to count the lines. */
const FEW = { files: 64, bytes: 1024 * 1024 };

export interface ContentQuery {
  root: string;
  /** Relative to `root` and sorted. */
  files: readonly string[];
  /** The files below `root` that are not among them. */
  passedOver: readonly string[];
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

/** What ripgrep or grep found out. A file that is in neither part does not hold the needle. */
interface Counted {
  counts: Map<string, number>;
  /** The files that `scanFile` must read. */
  uncounted: readonly string[];
}

/** Counts every matching line, then reads the first few. The results are the same with or without ripgrep and grep. */
export async function searchContent(workspace: Workspace, query: ContentQuery): Promise<ContentMatches> {
  const { root, needle, maxResults, gate, leftOut, deadline, signal } = query;
  const remote = workspace.target !== undefined;
  const scan = (file: string, options: Omit<ScanRequest, "needle" | "gate">): Promise<FileScan> => {
    const request = { needle, gate, ...options };
    return scanFile(workspace, join(root, file), request).catch((error: unknown) => {
      if (isLinkFailure(error)) throw error;
      if (!options.signal.aborted) leftOut.unreadable.push(file);
      return { count: 0, matches: [] };
    });
  };

  const { counts, uncounted } = await (remote ? countOnTarget : countWithRipgrep)(workspace, query);
  const scanned = new Map<string, FileScan>();
  // With few files to scan, their lines are kept at once, which saves reading them again.
  const keep = uncounted.length <= FEW.files ? maxResults : 0;
  await forEachFile(workspace, query, uncounted, deadline, async (file, content) => {
    const found = await scan(file, { keep, signal: deadline, content });
    if (found.count > 0) scanned.set(file, found);
    if (found.problem) leftOut[found.problem].push(file);
  });

  const wanted = new Map<string, number>();
  let total = 0;
  for (const path of [...counts.keys(), ...scanned.keys()].sort()) {
    const count = counts.get(path) ?? scanned.get(path)?.count ?? 0;
    if (count > 0 && total < maxResults) wanted.set(path, Math.min(count, maxResults - total));
    total += count;
  }
  const shown = [...wanted.keys()];
  const forGrep = remote ? shown.filter((file) => counts.has(file)) : [];
  const lines = await linesWithGrep({ workspace, root, signal }, forGrep, needle, Math.max(0, ...wanted.values()));
  if (keep > 0) for (const [file, { matches }] of scanned) lines.set(file, matches);
  const unread = shown.filter((file) => !lines.has(file));
  await forEachFile(workspace, query, unread, signal, async (file, content) => {
    lines.set(file, (await scan(file, { keep: wanted.get(file) ?? 0, stopEarly: true, signal, content })).matches);
  });
  const matches = shown.flatMap((path) =>
    (lines.get(path) ?? []).slice(0, wanted.get(path)).map((line) => ({ path, ...line })),
  );
  return { matches, total };
}

/** Does a task for each file. On another machine it is given the content of a small one, which came in a batch. */
async function forEachFile(
  workspace: Workspace,
  { root, links }: ContentQuery,
  files: readonly string[],
  signal: AbortSignal,
  task: (file: string, content?: Uint8Array) => Promise<void>,
): Promise<void> {
  if (workspace.target === undefined) return inParallel(files, signal, task);
  const alone = files.filter((file) => links.has(file));
  const regular = files.filter((file) => !links.has(file));
  for (let start = 0; start < regular.length && !signal.aborted; start += FETCH.files) {
    const paths = regular.slice(start, start + FETCH.files).map((file) => join(root, file));
    let index = start;
    for await (const content of workspace.readMany(paths, FETCH.maxBytes)) {
      if (signal.aborted) return;
      const file = regular[index++] as string;
      if (content instanceof Error) alone.push(file);
      else await task(file, content);
    }
  }
  await inParallel(alone, signal, task);
}

/**
 * Counts matches with the remote machine's grep, for the files where its count is reliable. A binary file counts as 0,
 * and is listed as left out.
 */
async function countOnTarget(workspace: Workspace, query: ContentQuery): Promise<Counted> {
  const { root, passedOver, links, needle, gate, leftOut, deadline, signal } = query;
  const others = [...passedOver, ...Object.values(leftOut).flat()];
  const files = query.files.filter((file) => !GIT_FILE.test(`${root}/${file}`));
  const keyWords = gate ? KEY_WORDS : [];
  const { counts, binary } = await countWithGrep(
    { workspace, root, signal },
    { files, others, links, needle, keyWords, deadline },
  );
  for (const file of binary) {
    counts.set(file, 0);
    leftOut.binary.push(file);
  }
  return { counts, uncounted: query.files.filter((file) => !counts.has(file)) };
}

/**
 * Counts matches with ripgrep, for the files where its count is reliable. A file that may be binary, a key or in
 * another encoding is left to `scanFile`.
 */
async function countWithRipgrep(
  workspace: Workspace,
  { root, files, links, needle, gate, deadline }: ContentQuery,
): Promise<Counted> {
  const counts = new Map<string, number>();
  const ripgrep = await findRipgrep(workspace);
  if (ripgrep === undefined || GIT_FILE.test(`${root}/`)) return { counts, uncounted: files };
  const search: Search = { workspace, ripgrep, root, signal: deadline };
  const signs = [...BINARY_SIGNS, ...(gate ? KEY_WORDS : [])];
  const [plain, uncounted]: [string[], string[]] = [[], []];
  for (const file of files) (links.has(file) || NOT_FOR_RIPGREP.test(file) ? uncounted : plain).push(file);

  // One quick pass rules out the many files that hold neither the needle nor a sign of binary data or a key.
  const hits = isAscii(needle) ? await filesMatching(search, [needle, ...signs].map(roughly), plain) : plain;
  if (await areFew(workspace, root, hits)) return { counts, uncounted: [...uncounted, ...hits] };

  const doubts = [signs.map(roughly), ...(isAscii(needle) ? [] : [UNDECODED_LINES])];
  for (const batch of batchesOf(hits)) {
    const [found, ...doubted] = await Promise.all(
      [[literally(needle)], ...doubts].map((patterns) => countLines(search, patterns, batch)),
    );
    for (const file of batch.files) {
      const count = found?.get(file);
      if (count === undefined || doubted.some((lines) => lines.get(file) !== 0)) uncounted.push(file);
      else if (count > 0) counts.set(file, count);
    }
  }
  return { counts, uncounted };
}

async function areFew(workspace: Workspace, root: string, files: readonly string[]): Promise<boolean> {
  if (files.length > FEW.files) return false;
  const stats = await workspace.statMany(files.map((file) => join(root, file)));
  return stats.reduce((bytes, stat) => bytes + (stat instanceof Error ? 0 : (stat?.size ?? 0)), 0) <= FEW.bytes;
}
