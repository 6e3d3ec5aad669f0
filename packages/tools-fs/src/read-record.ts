import type { FileVersion, ToolState } from "@gaia/core";

/** The first and last of some lines. */
export type LineRange = readonly [first: number, last: number];

/** What `ToolState.seen` holds for a file. Sessions store it as it is. */
interface ReadRecord extends FileVersion {
  /** The lines that the caller has not been shown. Absent if there are none. */
  unread?: LineRange[];
}

/** A file's content at one moment, with its number of lines. */
export interface CountedVersion extends FileVersion {
  lines: number;
}

/** The lines of this version of a file that the caller has neither read nor written. */
export function unreadLines(state: ToolState, real: string, { hash, lines }: CountedVersion): LineRange[] {
  const record: ReadRecord | undefined = state.seen.get(real);
  if (record?.hash === hash) return record.unread ?? [];
  return lines === 0 ? [] : [[1, lines]];
}

/** Whether the caller has read or written all of this version of a file. */
export function isKnown(state: ToolState, real: string, version: CountedVersion): boolean {
  return unreadLines(state, real, version).length === 0;
}

/** Records a version of a file, of which the caller now knows the lines in `known` too. */
export function recordSeen(state: ToolState, real: string, version: CountedVersion, [from, to]: LineRange): void {
  const unread = unreadLines(state, real, version)
    .flatMap(([first, last]): LineRange[] =>
      to < from
        ? [[first, last]]
        : [
            [first, Math.min(last, from - 1)],
            [Math.max(first, to + 1), last],
          ],
    )
    .filter(([first, last]) => first <= last);
  const record: ReadRecord = { hash: version.hash, size: version.size, ...(unread.length > 0 && { unread }) };
  state.seen.set(real, record);
}

export const ALL_LINES: LineRange = [1, Infinity];
export const NO_LINES: LineRange = [1, 0];
