import { diffHunks, type Hunk, printDiff, startOf } from "@gaia/core";
import { occurrences, splitLines } from "./lines.ts";

const CONTEXT_LINES = 3;
/** Of each side. Diffing more would block for seconds, and nobody would read it. */
const MAX_DIFFED_CHARACTERS = 512 * 1024;

/** A unified diff that costs as much as the change, not the file. `whole` is false if only its start is shown. */
export function changeDiff(
  path: string,
  before: string | undefined,
  after: string,
): { diff: string; hunks: Hunk[]; whole: boolean } {
  const [start, tail] = sharedLines(before ?? "", after);
  const changed = [before, after].map((text) => text?.slice(start, text.length - tail));
  const [old, fresh] = changed.map((text) => text && startOf(text, MAX_DIFFED_CHARACTERS));
  const skipped = occurrences(after.slice(0, start), "\n");
  const hunks = diffHunks(old ?? "", fresh ?? "").map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + skipped,
    newStart: hunk.newStart + skipped,
  }));
  const diff = old === fresh ? "" : printDiff(before === undefined ? undefined : path, path, hunks);
  return { diff, hunks, whole: old === changed[0] && fresh === changed[1] };
}

/** As many of the first lines as fit in `limit` characters. */
export function firstHunks(hunks: readonly Hunk[], limit: number): { hunks: Hunk[]; truncated?: true } {
  let room = limit;
  const fits = (line: string): boolean => {
    room -= line.length + 1;
    return room >= 0;
  };
  const kept = hunks
    .map((hunk) => ({ ...hunk, lines: hunk.lines.filter(fits) }))
    .filter(({ lines }) => lines.length > 0);
  return { hunks: kept, ...(room < 0 && { truncated: true }) };
}

/** How the lines of a text differ from those that it had, whatever their order and line ends. */
export interface LineChanges {
  /** A line that was changed counts as removed and added. */
  removed: number;
  added: string[];
}

export function lineChanges(before: string, after: string): LineChanges {
  const [start, tail] = sharedLines(before, after);
  const changedLines = (text: string): string[] =>
    splitLines(text.slice(start, text.length - tail)).map((line) => line.replace(/\r?\n$/, ""));
  const [old, fresh] = [changedLines(before), changedLines(after)];
  const left = new Map<string, number>();
  for (const line of old) left.set(line, (left.get(line) ?? 0) + 1);
  const added = fresh.filter((line) => {
    const count = left.get(line);
    if (count) left.set(line, count - 1);
    return !count;
  });
  return { removed: old.length - (fresh.length - added.length), added };
}

/** How many characters at the start and at the end are whole lines that both texts have, beyond the diff's context. */
function sharedLines(a: string, b: string): [head: number, tail: number] {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shorter - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;

  let end = a.length - tail;
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    head = head > 0 ? a.lastIndexOf("\n", head - 1) : -1;
    end = a.indexOf("\n", end) + 1 || a.length;
  }
  return [head + 1, a.length - end];
}
