import { randomUUID } from "node:crypto";
import { decoderFor, looksBinary, pathFromBytes, toByteString } from "@gaia/core";
import { BOM } from "../text/text-file.ts";
import { utf8Decoder } from "../text/utf8-stream.ts";
import { contextOf, isAscii, type LineMatch } from "./scan-file.ts";
import { inBatches, runInstalled, type SearchPlace, splitBytes } from "./target-programs.ts";
import { byWholeFolders } from "./whole-folders.ts";

/** Every file that `looksBinary` holds one of these control codes, and one in UTF-16 starts with one of these marks. */
const NOT_PLAIN_TEXT = [
  ..."\0\x01\x02\x03\x04\x05\x06\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f",
  "\xff\xfe",
  "\xfe\xff",
];
const MORE = "[\x80-\xbf]";
/** The bytes of one character in UTF-8, other than U+FFFD. */
const CHARACTER = [
  "[^\x80-\xff]",
  `[\xc2-\xdf]${MORE}`,
  `(\xe0[\xa0-\xbf]|[\xe1-\xec\xee]${MORE}|\xed[\x80-\x9f]|\xef[\x80-\xbe])${MORE}|\xef\xbf[\x80-\xbc\xbe\xbf]`,
  `(\xf0[\x90-\xbf]|[\xf1-\xf3]${MORE}|\xf4[\x80-\x8f])${MORE}${MORE}`,
].join("|");
/** As much as `looksBinary` looks at. */
const START_BYTES = 8192;
/** Up to this many files are counted directly, without a first pass to pick those that can match. */
const FEW_FILES = 50;
/** grep uses one core, so a large search is shared among a few. */
const FILES_PER_PROCESS = 5000;
const MAX_PROCESSES = 4;
const LATER_PASS_MS = 10_000;
/** grep prints no count for such a file, so the scanner meets the same failure and reports it. */
const NOT_OPENED = /^(.*: (Permission denied|No such file or directory)\n)+$/;

export interface GrepQuery {
  /** Relative to the root. */
  files: readonly string[];
  /** What else lies below the root, and is not to be read. */
  others: readonly string[];
  links: ReadonlySet<string>;
  needle: string;
  /** A file that holds one of these words is left to the scanner. */
  keyWords: readonly string[];
  /** Ends the pass over all files. What it picked by then is still counted. */
  deadline: AbortSignal;
}

export interface GrepCounts {
  /** The matching lines of the files that grep can vouch for. */
  counts: Map<string, number>;
  binary: string[];
}

/** Counts matching lines with another machine's grep, so that few files have to cross the link. */
export async function countWithGrep(place: SearchPlace, query: GrepQuery): Promise<GrepCounts> {
  const { files, others, links, needle, keyWords, deadline } = query;
  const found: GrepCounts = { counts: new Map(), binary: [] };
  // grep takes a byte order mark for text, so it would find matches that we do not.
  if (needle.includes(BOM)) return found;
  const literal = [toByteString(needle)];
  const ascii = isAscii(needle);
  const later = { ...place, timeoutMs: LATER_PASS_MS };
  const undecoded = (at: SearchPlace, batch: string[]): Promise<Names | undefined> =>
    filesWith(at, batch, ascii ? [] : [`(${CHARACTER})*`], "-Evx");

  const picked = files.length <= FEW_FILES ? [...files] : [];
  const first = { ...place, signal: deadline };
  // Passing thousands of names costs the target more than grep takes to read the files.
  const groups = byWholeFolders(picked.length > 0 ? [] : files, others, links);
  const pick = async (batch: string[]): Promise<void> => {
    const passes = [filesWith(first, batch, [...literal, ...NOT_PLAIN_TEXT, ...keyWords]), undecoded(first, batch)];
    const [suspect, invalid] = await Promise.all(passes);
    if (!suspect || !invalid) return;
    for (const file of batch.flatMap((name) => groups.get(name) ?? [])) {
      if (!suspect.complete || suspect.names.has(file) || invalid.names.has(file)) picked.push(file);
      else found.counts.set(file, 0);
    }
  };
  const parts = Math.min(Math.ceil(files.length / FILES_PER_PROCESS), MAX_PROCESSES);
  await inBatches([...groups.keys()], deadline, pick, { maxNames: groups.size / parts });

  await inBatches(picked, place.signal, async (batch) => {
    const [counted, odd, invalid] = await Promise.all([
      grep(later, batch, literal, ["-Fc"]),
      filesWith(later, batch, [...NOT_PLAIN_TEXT, ...keyWords]),
      undecoded(later, batch),
    ]);
    if (!counted || !odd || !invalid) return;
    const doubted = [...odd.names];
    const [starts, keys] = await Promise.all([startsOf(later, doubted), filesWith(later, doubted, keyWords)]);
    if (!keys) return;
    for (const [, raw = "", count] of counted.text.matchAll(/\.\/([^\0]+)\0(\d+)\n/g)) {
      const file = nameFrom(raw);
      const start = odd.names.has(file) ? starts.get(file) : new Uint8Array();
      if (start === undefined) continue;
      if (looksBinary(start)) found.binary.push(file);
      else if (decoderFor(start).encoding === "utf-8" && !keys.names.has(file) && !invalid.names.has(file)) {
        found.counts.set(file, Number(count));
      }
    }
  });
  return found;
}

/** The first `keep` matching lines of each of the files that `countWithGrep` has counted. */
export async function linesWithGrep(
  place: SearchPlace,
  files: readonly string[],
  needle: string,
  keep: number,
): Promise<Map<string, LineMatch[]>> {
  const lines = new Map<string, LineMatch[]>();
  await inBatches(files, place.signal, async (batch) => {
    const found = await grep(place, batch, [toByteString(needle)], ["-Fn", `--max-count=${keep}`]);
    for (const [, raw = "", number, bytes = ""] of found?.text.matchAll(/\.\/([^\0]+)\0(\d+):([^\n]*)\n/g) ?? []) {
      const [file, line] = [nameFrom(raw), Number(number)];
      const decoded = utf8Decoder().decode(Buffer.from(bytes, "latin1"));
      const text = line === 1 && decoded.startsWith(BOM) ? decoded.slice(1) : decoded;
      if (!lines.has(file)) lines.set(file, []);
      lines.get(file)?.push({ line, context: contextOf(text, text.indexOf(needle), text.length) });
    }
  });
  return lines;
}

interface Names {
  names: Set<string>;
  /** False if some files could not be opened. */
  complete: boolean;
}

async function filesWith(
  place: SearchPlace,
  files: readonly string[],
  patterns: readonly string[],
  syntax = "-F",
): Promise<Names | undefined> {
  const found =
    patterns.length > 0 && files.length > 0
      ? await grep(place, files, patterns, [syntax, "-l"])
      : { text: "", complete: true };
  const names = found?.text.split("\0").slice(0, -1) ?? [];
  return found && { names: new Set(names.map((raw) => nameFrom(raw.slice(2)))), complete: found.complete };
}

/**
 * Patterns and output have one character for each byte. BusyBox's grep, which cannot look for a NUL, refuses these
 * options.
 */
async function grep(
  place: SearchPlace,
  files: readonly string[],
  patterns: readonly string[],
  flags: readonly string[],
): Promise<{ text: string; complete: boolean } | undefined> {
  const options = [
    "--binary-files=text",
    "--devices=skip",
    "--recursive",
    "--exclude-dir=.git",
    "--with-filename",
    "--null",
    "--file=-",
    ...flags,
  ];
  const names = files.map((file) => `./${file}`);
  const stdin = Buffer.from(`${patterns.join("\n")}\n`, "latin1");
  const ended = await runInstalled(place, "grep", (program) => [program, ...options, ...names], stdin);
  const complete = ended?.exitCode === 0 || ended?.exitCode === 1;
  if (!ended || !(complete || (ended.exitCode === 2 && NOT_OPENED.test(ended.stderr)))) return undefined;
  return { text: ended.stdout.toString("latin1"), complete };
}

/** One `head` prints the starts of many files, and after each a small file of ours that tells them apart. */
async function startsOf(place: SearchPlace, files: readonly string[]): Promise<Map<string, Buffer>> {
  const starts = new Map<string, Buffer>();
  const scratch = await place.workspace.scratch();
  const script = 'printf %s "$0" >"$1" && file=$1 && shift && "$@"; rm -f "$file"';
  const read = async (batch: string[]): Promise<void> => {
    const separator = randomUUID();
    const path = `${scratch}/${separator}`;
    const options = ["-q", "-c", String(START_BYTES), ...batch.flatMap((file) => [`./${file}`, path])];
    const ended = await runInstalled(place, "head", (head) => [
      "/bin/sh",
      "-c",
      script,
      separator,
      path,
      head,
      ...options,
    ]);
    const parts = ended?.stderr === "" ? splitBytes(ended.stdout, separator) : [];
    if (parts.length !== batch.length + 1) return;
    for (const [index, file] of batch.entries()) starts.set(file, parts[index] as Buffer);
  };
  await inBatches(files, place.signal, read, { extraBytes: scratch.length + 50 });
  return starts;
}

function nameFrom(raw: string): string {
  return pathFromBytes(Buffer.from(raw, "latin1"));
}
