import { codeOf } from "./display.ts";
import { splitLines, usualLineEnd, withLineEnds } from "./lines.ts";
import { byteFinder, encode, markOf, type TextFile, UNDECODED, withoutOwnBom } from "./text-file.ts";

/** How far around an edit its line is looked at. */
const NEARBY_CHARACTERS = 1000;
const BEYOND_ASCII = /[^\0-\x7f]/u;

/** New text for the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** New content for a file, or why it cannot be saved exactly, in words that follow the file's name. */
export type Encoded = { bytes: Buffer; text: string } | { problem: string };

/** Applies splices, in order, to the file's own bytes, so that every byte outside them stays. */
export function spliceFile(file: TextFile, splices: readonly Splice[]): Encoded {
  const byteAt = byteFinder(file);
  const pieces = [markOf(file)];
  let text = "";
  let [kept, keptBytes] = [0, 0];
  for (const asked of splices) {
    const splice = file.valid ? asked : narrowed(file.text, asked);
    const [from, to] = [byteAt(splice.start), byteAt(splice.end)];
    // Every invalid byte reads as U+FFFD, so it is unknown which of them should stay, or whether two matches have the
    // same bytes.
    const removesUndecoded = !file.valid && file.text.slice(splice.start, splice.end).includes(UNDECODED);
    const unsure = removesUndecoded && (splices.length > 1 || asked.text.includes(UNDECODED));
    if (from === undefined || to === undefined || unsure) return losesBytes(file);
    const problem = unwritable(file, splice.text, () => isOnUtf8Line(file.text, splice.start));
    if (problem) return problem;
    pieces.push(file.body.subarray(keptBytes, from), encode(splice.text, file));
    text += file.text.slice(kept, splice.start) + splice.text;
    [kept, keptBytes] = [splice.end, to];
  }
  return { bytes: Buffer.concat([...pieces, file.body.subarray(keptBytes)]), text: text + file.text.slice(kept) };
}

/** Saves other content as the file was saved. A line that the file already had keeps its own bytes and line end. */
export function rewriteFile(file: TextFile, content: string): Encoded {
  const usualEnd = usualLineEnd(file.text);
  const given = withoutOwnBom(file, content);
  if (file.valid && !(file.text.includes("\r\n") && /(?<!\r)\n/.test(file.text))) {
    const text = withLineEnds(given, usualEnd);
    return unwritable(file, text) ?? { bytes: Buffer.concat([markOf(file), encode(text, file)]), text };
  }
  const known = linesOf(file);
  const pieces = [markOf(file)];
  const used: OldLine[] = [];
  let text = "";
  for (const line of splitLines(given)) {
    const words = bare(line);
    const old = known.get(words)?.pop();
    const problem = old ? undefined : unwritable(file, words);
    if (problem) return problem;
    const end = line === words ? "" : old?.end || usualEnd || line.slice(words.length);
    if (old && words.includes(UNDECODED)) used.push(old);
    pieces.push(old?.bytes ?? encode(words, file), encode(end, file));
    text += words + end;
  }
  // If lines read the same but differ in their bytes, it is unknown which of them were meant to stay.
  const unsure = used.some(({ words, bytes }) => known.get(words)?.some((gone) => !gone.bytes.equals(bytes)));
  return unsure ? losesBytes(file) : { bytes: Buffer.concat(pieces), text };
}

interface OldLine {
  words: string;
  /** Those of `words`. */
  bytes: Buffer;
  end: string;
}

/** A file's lines, indexed by their text. Each list is reversed, so that `pop` gives them in order. */
function linesOf(file: TextFile): Map<string, OldLine[]> {
  const byteAt = byteFinder(file);
  const known = new Map<string, OldLine[]>();
  let at = 0;
  for (const line of splitLines(file.text)) {
    const words = bare(line);
    const bytes = file.body.subarray(byteAt(at), byteAt(at + words.length));
    if (!known.has(words)) known.set(words, []);
    known.get(words)?.push({ words, bytes, end: line.slice(words.length) });
    at += line.length;
  }
  for (const lines of known.values()) lines.reverse();
  return known;
}

/** Trims the unchanged text from both ends of a splice, since it may stand for invalid bytes that must be kept. */
function narrowed(text: string, splice: Splice): Splice {
  const [old, fresh] = [[...text.slice(splice.start, splice.end)], [...splice.text]];
  const shorter = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === fresh[head]) head++;
  while (tail < shorter - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return {
    start: splice.start + old.slice(0, head).join("").length,
    end: splice.end - old.slice(old.length - tail).join("").length,
    text: fresh.slice(head, fresh.length - tail).join(""),
  };
}

function isOnUtf8Line(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - NEARBY_CHARACTERS), offset).split("\n");
  const line = `${before.at(-1)}${text.slice(offset, offset + NEARBY_CHARACTERS).split("\n", 1)[0]}`;
  return BEYOND_ASCII.test(line) && !line.includes(UNDECODED);
}

function unwritable(file: TextFile, text: string, isUtf8There?: () => boolean): { problem: string } | undefined {
  const half = /\p{Surrogate}/u.exec(text)?.[0];
  if (half) {
    const cause = `cannot hold ${codeOf(half)}, which is half of a character.`;
    return { problem: `${cause} Nothing was written. Send the whole character.` };
  }
  if (file.valid) return undefined;
  if (text.includes(UNDECODED)) return losesBytes(file);
  const character = BEYOND_ASCII.exec(text)?.[0];
  if (character === undefined || file.hasBom || isUtf8There?.()) return undefined;
  return {
    problem:
      `is not valid UTF-8, so it is not known which bytes stand for ${character} (${codeOf(character)}) in it. ` +
      "Nothing was written. Add only ASCII, or first convert the file, as with iconv -f latin1 -t utf-8.",
  };
}

function losesBytes({ encoding }: TextFile): { problem: string } {
  return {
    problem:
      `is not valid ${encoding}: ${UNDECODED} stands for bytes that this change would lose. Nothing was written. ` +
      `Use file_edit on the text between the ${UNDECODED}, or first convert the file with iconv.`,
  };
}

function bare(line: string): string {
  if (!line.endsWith("\n")) return line;
  return line.slice(0, line.endsWith("\r\n") ? -2 : -1);
}
