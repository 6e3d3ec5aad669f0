import { structuredPatch } from "diff";

/** Diffing is quadratic at worst; past this many changed lines, all old lines are shown as replaced by all new ones. */
const MAX_EDIT_LENGTH = 2000;

/** A stretch of a diff. Each line starts with `-`, `+` or a space, or with a backslash for a remark. */
export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

/** A unified diff for people to read; undefined stands for a file that does not exist. Empty when nothing differs. */
export function unifiedDiff(path: string, before: string | undefined, after: string | undefined): string {
  if (before === after) return "";
  return printDiff(
    before === undefined ? undefined : path,
    after === undefined ? undefined : path,
    diffHunks(before ?? "", after ?? ""),
  );
}

/** What differs between two texts, with three lines of context. */
export function diffHunks(before: string, after: string): Hunk[] {
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  return structuredPatch("", "", before, after, "", "", options)?.hunks ?? [wholeFileHunk(before, after)];
}

/**
 * Hunks as a unified diff. A file that does not exist has no name. The library's `formatPatch` is not used because it
 * writes every letter of a name that is not ASCII as octal escapes.
 */
export function printDiff(oldName: string | undefined, newName: string | undefined, hunks: readonly Hunk[]): string {
  const rendered = hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  return `--- ${oldName ?? "/dev/null"}\n+++ ${newName ?? "/dev/null"}\n${rendered.join("")}`;
}

function wholeFileHunk(before: string, after: string): Hunk {
  const removed = marked("-", before);
  const added = marked("+", after);
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
}

function marked(sign: string, text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line) => sign + line);
}

function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}
