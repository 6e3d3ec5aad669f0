import { looksBinary, type Workspace } from "@gaia/core";
import { occurrences } from "../text/lines.ts";
import { UNDECODED } from "../text/text-file.ts";
import { asUtf8, utf8Decoder } from "../text/utf8-stream.ts";
import type { ReadGate } from "./read-gate.ts";

/** The most of a line that a match shows. */
const CONTEXT_CHARACTERS = 200;
/** A longer line is scanned in pieces. */
const MAX_LINE_CHARACTERS = 128 * 1024;

export interface LineMatch {
  line: number;
  context: string;
}

/** How many lines of a file hold the text, and the first of them. */
export interface FileScan {
  count: number;
  matches: LineMatch[];
  /** Why it was not searched or, for `not_utf8`, may hold the text in another encoding. */
  problem?: "restricted" | "binary" | "not_utf8";
}

export interface ScanRequest {
  needle: string;
  /** How many matches to keep. */
  keep: number;
  /** Stop once they are found, leaving the count incomplete. */
  stopEarly?: boolean;
  gate: ReadGate | undefined;
  signal: AbortSignal;
  /** The file's content, if it has been fetched already. */
  content?: Uint8Array;
}

/** Finds literal text in a file of any size. */
export async function scanFile(workspace: Workspace, path: string, request: ScanRequest): Promise<FileScan> {
  const { needle, keep, stopEarly, gate, signal, content } = request;
  const scan: FileScan = { count: 0, matches: [] };
  let line = 1;
  let lastMatched = 0;
  /** The end of the previous piece of an overlong line, for a match that spans two. */
  let overlap = "";
  const asciiOnly = isAscii(needle);
  async function* searchable(): AsyncGenerator<Uint8Array> {
    let first = true;
    for await (const chunk of content ? [content] : workspace.read(path)) {
      signal.throwIfAborted();
      if (first && looksBinary(chunk)) scan.problem = "binary";
      else if (first && gate && !(await gate.admitsContent(path, chunk))) scan.problem = "restricted";
      if (first && scan.problem) return;
      first = false;
      yield chunk;
    }
  }

  for await (const piece of linePieces(asUtf8(searchable()))) {
    if (!asciiOnly && piece.includes(UNDECODED)) scan.problem = "not_utf8";
    const text = overlap + piece;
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

/** Such text is the same bytes in UTF-8 and in the encodings before it. */
export function isAscii(text: string): boolean {
  return /^[\0-\x7f]*$/.test(text);
}

/** The text of chunks, in pieces that each end with a line, or within an overlong one. */
async function* linePieces(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = utf8Decoder();
  let rest = "";
  for await (const chunk of chunks) {
    const text = rest + decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf("\n") + 1 || (text.length > MAX_LINE_CHARACTERS ? text.length : 0);
    if (end > 0) yield text.slice(0, end);
    rest = text.slice(end);
  }
  rest += decoder.decode();
  if (rest !== "") yield rest;
}

/** The line that holds a match, or the part of a long one that shows it. */
export function contextOf(text: string, at: number, lineEnd: number): string {
  const lineStart = text.lastIndexOf("\n", at) + 1;
  const fits = lineEnd - lineStart <= CONTEXT_CHARACTERS;
  const start = fits ? lineStart : Math.max(lineStart, at - CONTEXT_CHARACTERS / 4);
  const part = text.slice(start, Math.min(lineEnd, start + CONTEXT_CHARACTERS));
  // Copied, because a slice would keep the whole piece alive.
  return Buffer.from(part.replace(/^[\udc00-\udfff]|[\r\ud800-\udbff]$/g, "")).toString();
}
