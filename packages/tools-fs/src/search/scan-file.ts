import type { Workspace } from "@gaia/core";
import { BOM, characterStart, decodeRuns, textOf, withoutUtf16 } from "../text/encoding.ts";
import { occurrences } from "../text/lines.ts";

/** The most of a line that a match shows. */
const CONTEXT_CHARACTERS = 200;
/** A longer line is scanned in pieces. */
const MAX_LINE_BYTES = 128 * 1024;

export interface LineMatch {
  line: number;
  context: string;
}

/** How many lines of a file hold the text, and the first of them. */
export interface Scan {
  count: number;
  matches: LineMatch[];
}

export interface ScanRequest {
  needle: string;
  /** How many matches to keep. */
  keep: number;
  /** Stop once they are found, leaving the count incomplete. */
  stopEarly?: boolean;
  signal: AbortSignal;
}

/** Finds literal text in a file of any size. As for ripgrep, a file with a NUL in it is binary and holds no match. */
export async function scanFile(workspace: Workspace, path: string, request: ScanRequest): Promise<Scan> {
  const { needle, keep, stopEarly, signal } = request;
  const scan: Scan = { count: 0, matches: [] };
  let line = 1;
  let lastMatched = 0;
  /** The end of the previous piece of an overlong line, for a match that spans two. */
  let overlap = "";
  let atStart = true;

  for await (const piece of linePieces(withoutUtf16(workspace.read(path)))) {
    signal.throwIfAborted();
    if (piece.includes(0)) return { count: 0, matches: [] };
    const decoded = textOf(decodeRuns(piece));
    const text = overlap + (atStart && decoded.startsWith(BOM) ? decoded.slice(1) : decoded);
    atStart = false;
    let counted = 0;
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, counted)) {
      line += occurrences(text.slice(counted, at), "\n");
      const newline = text.indexOf("\n", at);
      counted = newline < 0 ? text.length : newline;
      if (line === lastMatched) continue;
      lastMatched = line;
      if (++scan.count <= keep) scan.matches.push({ line, context: contextOf(text, at, counted) });
      if (stopEarly && scan.count >= keep) return scan;
    }
    line += occurrences(text.slice(counted), "\n");
    const tail = text.slice(-(needle.length + CONTEXT_CHARACTERS));
    overlap = tail.slice(tail.lastIndexOf("\n") + 1);
  }
  return scan;
}

/** Regroups chunks so that each ends with a line, or between two characters of an overlong one. */
async function* linePieces(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    const forced = bytes.length > MAX_LINE_BYTES ? characterStart(bytes, bytes.length - 1) : 0;
    const end = bytes.lastIndexOf(10) + 1 || forced;
    if (end > 0) yield bytes.subarray(0, end);
    rest = bytes.subarray(end);
  }
  if (rest.length > 0) yield rest;
}

/** The line that holds a match, or the part of a long one that shows it. */
function contextOf(text: string, at: number, lineEnd: number): string {
  const lineStart = text.lastIndexOf("\n", at) + 1;
  const fits = lineEnd - lineStart <= CONTEXT_CHARACTERS;
  const start = fits ? lineStart : Math.max(lineStart, at - CONTEXT_CHARACTERS / 4);
  const part = text.slice(start, Math.min(lineEnd, start + CONTEXT_CHARACTERS));
  // Copied, because a slice would keep the whole piece alive.
  return Buffer.from(part.replace(/^[\udc00-\udfff]|[\r\ud800-\udbff]$/g, "")).toString();
}
