import { startOf } from "@gaia/core";
import { visible } from "../text/display.ts";
import { lineAt, occurrences, withLineEnds } from "../text/lines.ts";
import { appearanceOf, differenceOf, spelledOut } from "../text/look-alike.ts";

const MAX_SHOWN_LINES = 20;
const MAX_SHOWN_CHARACTERS = 1200;
/** The share of its letter pairs that a line must have in common with another to be worth showing. */
const MIN_LIKENESS = 0.4;
/** Lines are compared by their start, which bounds the work for a minified file. */
const COMPARED_CHARACTERS = 300;
const MAX_COMPARED_LINES = 100_000;

/** Says why `wanted` is not in `text`, and quotes the nearest text. A near match is only shown, never replaced. */
export function explainMismatch(text: string, wanted: string, replacement: string): string {
  const plain = withLineEnds(text, "\n");
  const sought = withLineEnds(wanted, "\n");
  if (plain.includes(sought)) return explainLineEnds(wanted, lineAt(plain, plain.indexOf(sought)));

  const lookAlike = explainLookAlike(plain, sought);
  if (lookAlike) return lookAlike;
  const respaced = findIgnoringWhitespace(plain, sought);
  if (respaced) {
    const tabs = plain.slice(...respaced).includes("\t") && !sought.includes("\t") ? " (the file has tabs)" : "";
    return `old_string differs from the file only in whitespace${tabs}. ${quote(plain, ...respaced)}`;
  }
  const hints = [
    "old_string was not found.",
    plain.includes(sought.replaceAll("\\n", "\n")) && "It has the two characters \\n where the file has a line break.",
    plain.includes(withoutEntities(sought)) &&
      "It has HTML entities, such as &gt;, where the file has plain characters.",
    plain.includes("\uFFFD") &&
      /[^\0-\x7f\uFFFD]/.test(sought) &&
      "Where the file has \uFFFD, for bytes that are not UTF-8, old_string must have it too.",
    replacement.trim().length >= 8 &&
      !sought.includes(replacement) &&
      plain.includes(replacement) &&
      `new_string is already on line ${lineAt(plain, plain.indexOf(replacement))}, so this edit may have been made.`,
  ];
  const nearest = findNearest(plain, sought);
  const advice = nearest ? quote(plain, ...nearest) : "Nothing in the file is like it. Read the file and copy from it.";
  return [...hints.filter(Boolean), advice].join(" ");
}

type Span = [start: number, end: number];

function withoutEntities(text: string): string {
  const meanings: Record<string, string> = { gt: ">", lt: "<", amp: "&", quot: '"' };
  return text.replace(/&(gt|lt|amp|quot|apos|#39|#x27);/g, (_, name: string) => meanings[name] ?? "'");
}

function explainLineEnds(wanted: string, line: number): string {
  const start = `old_string differs from the text at line ${line} only in line endings`;
  if (wanted.includes("\r\n")) return `${start}: the file has LF (\\n) where old_string has CRLF. Leave out the \\r.`;
  return (
    `${start}: the file has CRLF (\\r\\n) and old_string has LF. ` +
    "Make one edit per line, each with a single line as old_string, or end the lines of old_string with \\r\\n."
  );
}

/** Explains a mismatch that cannot be seen, such as a no-break space. Quoting the text as it is would not help. */
function explainLookAlike(text: string, sought: string): string | undefined {
  const [seen, wanted] = [appearanceOf(text), appearanceOf(sought)];
  const at = wanted.trim() === "" ? -1 : seen.indexOf(wanted);
  if (at < 0) return undefined;
  const first = lineAt(seen, at);
  const soughtLines = sought.split("\n");
  const lines = text.split("\n", first - 1 + soughtLines.length).slice(first - 1);
  const differing = Math.max(
    0,
    lines.findIndex((line, index) => !line.includes(soughtLines[index] ?? "")),
  );
  const [line = "", given = ""] = [lines[differing], soughtLines[differing]];
  // Of a long line, only the part around the match. Offsets in the two forms are close enough for that.
  const from = Math.max(0, appearanceOf(line).indexOf(appearanceOf(given)) - 100);
  const part = line.slice(from, from + Math.min(given.length + 200, MAX_SHOWN_CHARACTERS / 4)).toWellFormed();
  return (
    `old_string only looks like the text at line ${first}: line ${first + differing} ${differenceOf(part, given)}. ` +
    `Copy from this JSON string of that line, escapes included:\n${spelledOut(part, given)}`
  );
}

function findIgnoringWhitespace(text: string, sought: string): Span | undefined {
  const squeezed = sought.replace(/\s+/g, "");
  const at = squeezed === "" ? -1 : text.replace(/\s+/g, "").indexOf(squeezed);
  if (at < 0) return undefined;
  let start: number | undefined;
  let passed = 0;
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (passed + word.length > at) start ??= index + at - passed;
    const needed = at + squeezed.length - passed;
    if (word.length >= needed) return [withIndentation(text, start ?? index), index + needed];
    passed += word.length;
  }
  return undefined;
}

function withIndentation(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start;
}

/** The run of lines that is most like `sought`, judged by its first few lines that are not blank. */
function findNearest(text: string, sought: string): Span | undefined {
  const soughtLines = sought.trim().split("\n");
  const probes = soughtLines
    .map((line, offset) => ({ offset, pairs: new Set(pairsOf(line)) }))
    .filter(({ pairs }) => pairs.size > 0)
    .slice(0, 4);
  const lines = text.split("\n", MAX_COMPARED_LINES + 1);
  if (lines.length > MAX_COMPARED_LINES) return findHalf(text, sought.trim());
  const scores = new Float32Array(lines.length);
  lines.forEach((line, index) => {
    const pairs = pairsOf(line);
    for (const probe of probes) {
      const first = Math.max(0, index - probe.offset);
      const shared = Math.min(pairs.filter((pair) => probe.pairs.has(pair)).length, probe.pairs.size);
      const likeness = (2 * shared) / (pairs.length + probe.pairs.size);
      if (likeness >= MIN_LIKENESS) scores[first] = (scores[first] ?? 0) + likeness;
    }
  });
  const best = scores.reduce((leader, score, index) => (score > (scores[leader] ?? 0) ? index : leader), 0);
  if (!scores[best]) return findHalf(text, sought.trim());
  const start = lines.slice(0, best).reduce((sum, line) => sum + line.length + 1, 0);
  return [start, start + lines.slice(best, best + soughtLines.length).join("\n").length];
}

/** Where the first or second half of `sought` occurs: for a few words of a long line, or a file too long to compare. */
function findHalf(text: string, sought: string): Span | undefined {
  const half = Math.ceil(sought.length / 2);
  if (half < 4) return undefined;
  const first = text.indexOf(sought.slice(0, half));
  const at = first >= 0 ? first : text.indexOf(sought.slice(-half));
  return at < 0 ? undefined : [at, at + half];
}

function pairsOf(line: string): number[] {
  const letters = line.trim().slice(0, COMPARED_CHARACTERS).toLowerCase();
  const pairs: number[] = [];
  for (let at = 1; at < letters.length; at++) pairs.push((letters.charCodeAt(at - 1) << 14) ^ letters.charCodeAt(at));
  return pairs;
}

/** Quotes the whole lines of a span, or as much of them around it as is useful. */
function quote(text: string, start: number, end: number): string {
  const lineStart = start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
  const lineEnd = text.indexOf("\n", end);
  const whole = text.slice(Math.max(lineStart, start - 100), Math.min(lineEnd < 0 ? text.length : lineEnd, end + 100));
  const shown = startOf(whole.split("\n", MAX_SHOWN_LINES).join("\n"), MAX_SHOWN_CHARACTERS).toWellFormed();
  const first = lineAt(text, start);
  const last = first + occurrences(shown.trimEnd(), "\n");
  const where = first === last ? `line ${first}` : `lines ${first}-${last}`;
  return `Copy old_string exactly from the nearest text, ${where}:\n${visible(shown)}`;
}
