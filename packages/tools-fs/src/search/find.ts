import type { ToolContext } from "@gaia/core";
import { basename, dirname } from "@gaia/core/path";
import { notFound } from "../paths.ts";
import { nameAppearance } from "../text/look-alike.ts";
import { globMatcher } from "./glob.ts";
import { inParallel, widthForBatches } from "./in-parallel.ts";
import { type LeftOut, nothingLeftOut, REASONS } from "./left-out.ts";
import { ReadGate } from "./read-gate.ts";
import { searchContent } from "./search-content.ts";
import { type Listing, walk } from "./walk.ts";

/** For listing the files, and again for looking into them. */
const TIME_LIMIT_MS = 20_000;

export interface Query {
  glob: string;
  /** A folder or one file, as the caller gave it. */
  path: string;
  /** Where that leads. */
  real: string;
  needle: string | undefined;
  maxResults: number;
}

export interface SearchResult {
  /** Their paths begin with the query's. */
  matches: { path: string; line?: number; context?: string }[];
  total: number;
  /** How many files fit the glob and could be searched. */
  candidates: number;
  /** If none does, one whose name only looks as if it did. */
  lookAlike: string | undefined;
  leftOut: LeftOut;
  timedOut: boolean;
}

/** Lists the files that fit a glob or, given a needle, their lines that hold it. */
export async function find(context: ToolContext, query: Query): Promise<SearchResult> {
  const { workspace, signal } = context;
  const { glob, path, real, needle, maxResults } = query;
  const [stat, opened] = await Promise.all([workspace.stat(real), ReadGate.open(context, real)]);
  const kind = stat?.kind;
  if (kind === undefined) throw notFound();
  const single = kind !== "directory";
  const root = single ? dirname(real) : real;
  const shown = (file: string): string => (single ? path : `${path.replace(/\/+$/, "")}/${file}`);

  let timedOut = false;
  const limited = async <Value>(task: (deadline: AbortSignal) => Promise<Value>): Promise<Value> => {
    const expiry = new AbortController();
    const timer = setTimeout(() => expiry.abort(), TIME_LIMIT_MS);
    const value = await task(AbortSignal.any([signal, expiry.signal])).finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    timedOut ||= expiry.signal.aborted;
    return value;
  };

  // A file that is named directly is searched whatever the glob and the rules say. As for a link, ripgrep is not used.
  const gate = single ? undefined : opened;
  const fits = single ? () => true : globMatcher(glob);
  const listing: Listing = single
    ? { files: [basename(real)], links: new Set([basename(real)]), leftOut: nothingLeftOut() }
    : await limited((deadline) => walk(workspace, root, deadline, gate));
  const { links, leftOut } = listing;
  let files = listing.files.filter(fits);
  const passedOver = files.length < listing.files.length ? listing.files.filter((file) => !fits(file)) : [];
  if (gate) {
    const absolute = (file: string): string => `${root.replace(/\/$/, "")}/${file}`;
    const doubted = new Set(files.filter((file) => !links.has(file) && !gate.isFree(absolute(file))));
    const judge = async (file: string): Promise<void> => {
      if (await gate.admitsFile(absolute(file))) doubted.delete(file);
      else leftOut.restricted.push(file);
    };
    await limited((deadline) => inParallel([...doubted], deadline, judge, widthForBatches(workspace)));
    files = files.filter((file) => !doubted.has(file));
  }
  const skipped = (): number => leftOut.restricted.length + leftOut.binary.length + leftOut.unreadable.length;
  const skippedUnopened = skipped();
  const found =
    needle === undefined
      ? { matches: files.slice(0, maxResults).map((file) => ({ path: file })), total: files.length }
      : await limited((deadline) =>
          searchContent(workspace, {
            root,
            files,
            passedOver,
            links,
            needle,
            maxResults,
            gate,
            leftOut,
            deadline,
            signal,
          }),
        );

  for (const reason of REASONS) leftOut[reason] = likeliestFirst(leftOut[reason], fits).map(shown);
  const lookAlike = listing.files.some(fits) ? undefined : findLookAlike(listing.files, glob);
  return {
    matches: found.matches.map((match) => ({ ...match, path: shown(match.path) })),
    total: found.total,
    candidates: files.length - (skipped() - skippedUnopened),
    lookAlike: lookAlike && shown(lookAlike),
    leftOut,
    timedOut,
  };
}

/**
 * Only the first few paths are shown, so the likeliest come first: files that fit the glob, then folders that may hold
 * some.
 */
function likeliestFirst(paths: readonly string[], fits: (path: string) => boolean): string[] {
  const rank = (path: string): number => (path.endsWith("/") ? 1 : fits(path) ? 0 : 2);
  const ranked = paths.toSorted().map((path) => ({ path, rank: rank(path) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ path }) => path);
}

function findLookAlike(files: readonly string[], glob: string): string | undefined {
  const seemsToFit = globMatcher(nameAppearance(glob) || glob);
  return files.find((file) => seemsToFit(nameAppearance(file)));
}
