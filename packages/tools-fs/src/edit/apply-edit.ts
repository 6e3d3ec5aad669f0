import { type LineEnd, lineAt, withLineEnds } from "../text/lines.ts";
import type { Splice } from "../text/new-bytes.ts";
import { explainMismatch } from "./explain-mismatch.ts";

const MAX_LINES_NAMED = 10;
const MAX_REPLACEMENTS = 100_000;

/** A literal replacement. */
export interface Edit {
  oldString: string;
  newString: string;
  /** Without it, `oldString` must occur exactly once. */
  replaceAll?: boolean;
}

/** The edited text, or sentences that tell a model why nothing was replaced and what to send instead. */
export type EditOutcome = { ok: true; text: string; replacements: number } | { ok: false; error: string };

/** Replaces exact text only, giving the new text the line ends of its place. */
export function applyEdit(text: string, edit: Edit): EditOutcome {
  const splices = findSplices(text, edit);
  if (typeof splices === "string") return { ok: false, error: splices };
  const pieces = splices.map((splice, index) => text.slice(splices[index - 1]?.end ?? 0, splice.start) + splice.text);
  return { ok: true, text: pieces.join("") + text.slice(splices.at(-1)?.end), replacements: splices.length };
}

/** Turns an edit into the splices that carry it out, in order, or returns the reason that it is refused. */
export function findSplices(text: string, edit: Edit): Splice[] | string {
  const { oldString, newString, replaceAll = false } = edit;
  if (oldString === "") return "old_string is empty. Give the text to replace.";
  if (!oldString.isWellFormed()) return "old_string holds half of a character (a lone surrogate).";
  // Overlapping matches make a single edit ambiguous too, but `replaceAll` can only replace separate ones.
  const starts = findAll(
    text,
    oldString,
    replaceAll ? oldString.length : 1,
    replaceAll ? MAX_REPLACEMENTS : MAX_LINES_NAMED,
  );
  if (starts.length === 0) return explainMismatch(text, oldString, newString);
  if (starts.length > 1 && !replaceAll) return explainAmbiguity(text, starts);
  if (starts.length > MAX_REPLACEMENTS) return `old_string occurs more than ${MAX_REPLACEMENTS} times. Use sed.`;

  const convertsToLf = replaceAll && oldString === "\r\n" && newString === "\n";
  const lineEndAt = lineEndFinder(text);
  const splices: Splice[] = [];
  for (const start of starts) {
    const splice = { start, end: start + oldString.length, text: newString };
    splices.push(convertsToLf ? splice : fitLineEnds(text, splice, lineEndAt(start), splices.at(-1)?.end ?? 0));
  }
  if (splices.every((splice) => text.slice(splice.start, splice.end) === splice.text)) {
    return "new_string is the same as old_string, so there is nothing to change.";
  }
  return splices;
}

/** Stops at one more than `limit`. */
function findAll(text: string, part: string, step: number, limit: number): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && starts.length <= limit; at = text.indexOf(part, at + step)) {
    starts.push(at);
  }
  return starts;
}

/** Gives a splice the line ends of the line that it is on, and keeps it from separating a CR from its LF. */
function fitLineEnds(text: string, splice: Splice, lineEnd: LineEnd | undefined, earliest: number): Splice {
  const insideCrlf = (at: number): boolean => text[at - 1] === "\r" && text[at] === "\n";
  const start = insideCrlf(splice.start) && splice.start > earliest ? splice.start - 1 : splice.start;
  // An `old_string` of only the CR means that the CR is to be removed.
  const keepsCr = insideCrlf(splice.end) && splice.end - start > 1;
  const fresh = keepsCr ? splice.text.replace(/\r$/, "") : splice.text;
  return { start, end: keepsCr ? splice.end - 1 : splice.end, text: withLineEnds(fresh, lineEnd) };
}

/**
 * Returns a function that gives the line end at an offset. Offsets must be asked in rising order. An unfinished last
 * line takes the line end of the one before.
 */
function lineEndFinder(text: string): (offset: number) => LineEnd | undefined {
  const last = text.lastIndexOf("\n");
  let newline = -1;
  return (offset) => {
    if (last < 0) return undefined;
    if (newline < offset) newline = offset > last ? last : text.indexOf("\n", offset);
    return text[newline - 1] === "\r" ? "\r\n" : "\n";
  };
}

function explainAmbiguity(text: string, starts: number[]): string {
  const lines = [...new Set(starts.slice(0, MAX_LINES_NAMED).map((start) => lineAt(text, start)))];
  const where = `${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}`;
  const matches =
    starts.length > MAX_LINES_NAMED ? `more than ${MAX_LINES_NAMED} times, first` : `${starts.length} times,`;
  return (
    `old_string occurs ${matches} on ${where}. ` +
    "Add the text around it so that it matches only once, or set replace_all to true."
  );
}
