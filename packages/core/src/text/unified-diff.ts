import { structuredPatch } from "diff";

/** Diffing is quadratic at worst; past this many changed lines, all old lines are shown as replaced by all new ones. */
const MAX_EDIT_LENGTH = 2000;

/** A unified diff for people to read; undefined stands for a file that does not exist. Empty when nothing differs. */
export function unifiedDiff(path: string, before: string | undefined, after: string | undefined): string {
  if (before === after) return "";
  const header = `--- ${before === undefined ? "/dev/null" : path}\n+++ ${after === undefined ? "/dev/null" : path}\n`;
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const hunks = structuredPatch(path, path, before ?? "", after ?? "", "", "", options)?.hunks;
  const rendered = (hunks ?? [wholeFileHunk(before ?? "", after ?? "")]).map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  return header + rendered.join("");
}

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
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
