import { basename, dirname } from "node:path";
import type { ToolContext } from "@gaia/core";
import { notFound } from "../paths.ts";
import { globMatcher } from "./glob.ts";
import { searchContent } from "./search-content.ts";
import { walk } from "./walk.ts";

/** For listing the files, and again for looking into them. */
const TIME_LIMIT_MS = 20_000;

export interface Query {
  glob: string;
  /** A folder or one file, as the caller gave it. */
  path: string;
  needle: string | undefined;
  maxResults: number;
}

export interface Findings {
  /** Their paths begin with the query's. */
  matches: { path: string; line?: number; context?: string }[];
  total: number;
  /** How many files fit the glob. */
  candidates: number;
  ignored: number;
  unreadable: string[];
  timedOut: boolean;
}

/** Lists the files that fit a glob or, given a needle, their lines that hold it. */
export async function find({ workspace, state, signal }: ToolContext, query: Query): Promise<Findings> {
  const { glob, path, needle, maxResults } = query;
  const real = await workspace.realPath(state.resolve(path));
  const kind = (await workspace.stat(real))?.kind;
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

  // A file that is named outright is searched whatever the glob and the rules say; like a link, without ripgrep.
  const listed = single
    ? { files: [basename(real)], links: new Set([basename(real)]), ignored: 0, unreadable: [] }
    : await limited((deadline) => walk(workspace, root, deadline));
  const files = single ? listed.files : listed.files.filter(globMatcher(glob));
  const found =
    needle === undefined
      ? { matches: files.slice(0, maxResults).map((file) => ({ path: file })), total: files.length, unreadable: [] }
      : await limited((deadline) =>
          searchContent(workspace, { root, files, links: listed.links, needle, maxResults, deadline, signal }),
        );
  return {
    matches: found.matches.map((match) => ({ ...match, path: shown(match.path) })),
    total: found.total,
    candidates: files.length,
    ignored: listed.ignored,
    unreadable: [...listed.unreadable, ...found.unreadable].map(shown),
    timedOut,
  };
}
