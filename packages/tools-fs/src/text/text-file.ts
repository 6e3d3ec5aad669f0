import {
  BOM,
  type Charset,
  decode,
  decodeRuns,
  encode,
  isBinary,
  type Run,
  textOf,
  unencodable,
  utf16Of,
} from "./encoding.ts";
import { splitLines, usualLineEnd } from "./lines.ts";

/** New text for the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** A file's text, with all that is needed to write it back as it was saved. */
export interface TextFile {
  /** Without its byte order mark. */
  text: string;
  hasBom: boolean;
  /** The charset of most of it. */
  charset: Charset;
  runs: readonly Run[];
}

/** New content for a file, or the character that stands in its way. */
export type Encoded = { bytes: Buffer; text: string } | { character: string; charset: Charset };

/** What a file that does not exist yet, or holds no text, is written as. */
export function blankFile(): TextFile {
  return { text: "", hasBom: false, charset: "UTF-8", runs: [{ text: "", charset: "UTF-8" }] };
}

/** Undefined for binary data. */
export function parseTextFile(bytes: Buffer): TextFile | undefined {
  const utf16 = utf16Of(bytes);
  if (isBinary(bytes) || (utf16 && bytes.length % 2 === 1)) return undefined;
  const mark = encode(BOM, utf16 ?? "UTF-8");
  const hasBom = mark.equals(bytes.subarray(0, mark.length));
  const body = bytes.subarray(hasBom ? mark.length : 0);
  const runs = utf16 ? [{ text: decode(body, utf16), charset: utf16 }] : decodeRuns(body);
  const legacy = !hasBom && runs.every((run) => run.charset === "Latin-1");
  return { text: textOf(runs), hasBom, charset: utf16 ?? (legacy ? "Latin-1" : "UTF-8"), runs };
}

/** Text that was given for a file, without the mark that the file keeps by itself. */
export function withoutOwnBom(file: TextFile, text: string): string {
  return file.hasBom && text.startsWith(BOM) ? text.slice(1) : text;
}

/** Applies splices, in order, so that every byte outside them stays. New text takes the charset of its place. */
export function spliceFile(file: TextFile, splices: readonly Splice[]): Encoded {
  const pieces: Run[] = [];
  let runStart = 0;
  let kept = 0;
  let next = 0;
  for (const { text, charset } of file.runs) {
    const runEnd = runStart + text.length;
    let piece = "";
    for (let splice = splices[next]; splice && splice.start < runEnd; splice = splices[++next]) {
      const character = unencodable(splice.text, charset);
      if (character !== undefined) return { character, charset };
      piece += file.text.slice(kept, splice.start) + splice.text;
      kept = splice.end;
    }
    pieces.push({ text: piece + file.text.slice(kept, runEnd), charset });
    kept = Math.max(kept, runEnd);
    runStart = runEnd;
  }
  return assemble(file, pieces);
}

/** Saves other content as the file was saved. A line that the file already had keeps its own end and charset. */
export function rewriteFile(file: TextFile, content: string): Encoded {
  const usualEnd = usualLineEnd(file.text);
  const lines = splitLines(withoutOwnBom(file, content));
  const known = new Map(lines.map((line) => [bare(line), [] as Run[]]));
  const uniform = file.runs.length === 1 && !(file.text.includes("\r\n") && /(?<!\r)\n/.test(file.text));
  for (const { text, charset } of uniform ? [] : file.runs.toReversed()) {
    for (const line of splitLines(text).reverse()) known.get(bare(line))?.push({ text: line, charset });
  }
  const pieces: Run[] = [];
  for (const line of lines) {
    const old = known.get(bare(line))?.pop();
    const charset = old?.charset ?? file.charset;
    const character = unencodable(line, charset);
    if (character !== undefined) return { character, charset };
    const end = usualLineEnd(old?.text ?? "") ?? usualEnd;
    const text = end && line.endsWith("\n") ? bare(line) + end : line;
    const last = pieces.at(-1);
    if (last?.charset === charset) last.text += text;
    else pieces.push({ text, charset });
  }
  return assemble(file, pieces);
}

function assemble(file: TextFile, pieces: Run[]): Encoded {
  const mark = encode(file.hasBom ? BOM : "", file.charset);
  const bytes = Buffer.concat([mark, ...pieces.map((piece) => encode(piece.text, piece.charset))]);
  return { bytes, text: textOf(pieces) };
}

function bare(line: string): string {
  if (!line.endsWith("\n")) return line;
  return line.slice(0, line.endsWith("\r\n") ? -2 : -1);
}
