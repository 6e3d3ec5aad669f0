import type { FileChange, Hunk } from "@gaia/core";
import { BAD, BOLD, cells, GOOD, MUTED, PLAIN, type Row, type Style } from "./cells.ts";
import { type WrapOptions, wrap } from "./wrap.ts";

/** A short piece of text, usually one line, that is laid out only when it is visible. */
export type Block = (width: number) => readonly Row[];

/** A list of blocks, which need not exist until they are asked for. */
export interface Blocks {
  readonly length: number;
  at(index: number): Block | undefined;
}

export const BLANK: Block = () => [[]];

export function textBlock(text: string, style: Style, options?: WrapOptions): Block {
  return (width) => wrap(cells(text, style), width, options);
}

/** Caches the last layout of a block that is slow to lay out and never changes. */
export function cached(block: Block): Block {
  let last: { width: number; rows: readonly Row[] } | undefined;
  return (width) => {
    if (last?.width !== width) last = { width, rows: block(width) };
    return last.rows;
  };
}

/** Joins lists of blocks without copying them. */
export function concatBlocks(...lists: readonly Blocks[]): Blocks {
  return {
    length: lists.reduce((sum, list) => sum + list.length, 0),
    at: (index) => {
      let rest = index;
      for (const list of lists) {
        if (rest < list.length) return list.at(rest);
        rest -= list.length;
      }
      return undefined;
    },
  };
}

/** Shows changes to files with line numbers. A single file's name is left out, because the heading above has it. */
export function changeBlocks(changes: readonly FileChange[], margin: Row, shown: (text: string) => string): Block[] {
  const remark = (text: string, style: Style = MUTED): Block => textBlock(text, style, { first: margin });
  const hunkBlocks = ({ oldStart, newStart, lines }: Hunk): Block[] => {
    let [oldLine, newLine] = [oldStart, newStart];
    return lines.map((line): Block => {
      if (line.startsWith("\\")) return remark(line);
      const number = line.startsWith("-") ? oldLine : newLine;
      if (!line.startsWith("+")) oldLine++;
      if (!line.startsWith("-")) newLine++;
      return (width) => diffLine(number, shown(line), margin, width);
    });
  };
  const blocks = changes.flatMap(({ path, hunks, truncated }) => [
    ...(changes.length > 1 ? [remark(shown(path), BOLD)] : []),
    ...hunks.flatMap((hunk, index) => [...(index > 0 ? [remark("   ⋮")] : []), ...hunkBlocks(hunk)]),
    ...(truncated ? [remark("… the rest of the change is not shown")] : []),
  ]);
  return blocks.map(cached);
}

/**
 * Shows a unified diff with line numbers instead of hunk headers. The diff may be clipped or mixed with other text,
 * which the `diff` package's parser would reject or drop.
 */
export function diffBlocks(diff: string, margin: Row): Block[] {
  const lines = diff.replace(/\n$/, "").split("\n");
  const blocks: Block[] = [];
  const hunk = { oldLine: 0, newLine: 0, oldLeft: 0, newLeft: 0 };
  let hunks = 0;
  for (const [index, line] of lines.entries()) {
    const header = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    // The header's counts say where a hunk ends, because a removed line that starts with "-- " looks like a file header.
    const inHunk = hunk.oldLeft > 0 || hunk.newLeft > 0;
    if (header) {
      const [, oldLine = 0, oldLeft = 1, newLine = 0, newLeft = 1] = header;
      Object.assign(hunk, { oldLine: +oldLine, newLine: +newLine, oldLeft: +oldLeft, newLeft: +newLeft });
      if (hunks++ > 0) blocks.push(textBlock("   ⋮", MUTED, { first: margin }));
    } else if (inHunk && /^[-+ ]/.test(line)) {
      const sign = line.charAt(0);
      const number = sign === "-" ? hunk.oldLine : hunk.newLine;
      if (sign !== "+") Object.assign(hunk, { oldLine: hunk.oldLine + 1, oldLeft: hunk.oldLeft - 1 });
      if (sign !== "-") Object.assign(hunk, { newLine: hunk.newLine + 1, newLeft: hunk.newLeft - 1 });
      blocks.push((width) => diffLine(number, line, margin, width));
    } else if (line.startsWith("+++ ") && lines[index - 1]?.startsWith("--- ")) {
      hunks = 0;
      const name = line === "+++ /dev/null" ? `${lines[index - 1]?.slice(4)} (deleted)` : line.slice(4);
      blocks.push(textBlock(name, BOLD, { first: margin }));
    } else if (!(line.startsWith("--- ") && lines[index + 1]?.startsWith("+++ "))) {
      blocks.push(textBlock(line, MUTED, { first: margin }));
    }
  }
  return blocks.map(cached);
}

function diffLine(number: number, line: string, margin: Row, width: number): Row[] {
  const style = line[0] === "+" ? GOOD : line[0] === "-" ? BAD : PLAIN;
  const first = [...margin, ...cells(`${String(number).padStart(4)} `, MUTED), ...cells(`${line[0]} `, style)];
  return wrap(cells(line.slice(1), style), width, { first, anywhere: true });
}
