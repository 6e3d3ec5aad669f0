import { decodeText, type EntryKind, looksBinary, unifiedDiff } from "@gaia/core";
import { type Difference, type FileVersion, readPart } from "./overlay-changes.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_DIFF_CHARACTERS = 16 * 1024;

const KIND_NAMES: Readonly<Record<EntryKind, string>> = {
  file: "file",
  directory: "folder",
  symlink: "symbolic link",
  other: "pipe or socket",
};

/** What a command would do to one path. */
export interface FileChange {
  /** Relative to the root. */
  path: string;
  change: "created" | "changed" | "deleted";
  /** What would be there afterwards; for a deletion, what was there. */
  kind: EntryKind;
  /** A unified diff, or empty where there is no text to compare. */
  diff: string;
  /** What the diff does not show, such as "mode 644 to 755" or "binary, 10 to 12 bytes". */
  notes: string[];
  /** The SHA-256, in hex, of the regular file that was there. Left out beyond 64 MiB, or 512 MiB for all changes. */
  before?: string;
  /** The same for the regular file that would be there. */
  after?: string;
}

/** Puts a difference into words. Its diff is at most `room` characters long. */
export async function describeChange(path: string, difference: Difference, room: number): Promise<FileChange> {
  const { before, after, sameBytes } = difference;
  const change = before && after ? "changed" : after ? "created" : "deleted";
  const notes: string[] = [];
  if (before && after && before.kind !== after.kind) notes.push(`was a ${KIND_NAMES[before.kind]}`);
  if (before?.kind === after?.kind && before?.mode !== after?.mode)
    notes.push(`mode ${octal(before)} to ${octal(after)}`);
  if (before?.kind !== "file" && after?.kind === "file" && after.mode & 0o111) notes.push(`mode ${octal(after)}`);
  if (after?.target !== undefined) notes.push(`links to ${after.target}`);
  if (before?.target !== undefined) notes.push(`linked to ${before.target}`);

  const [old, fresh] = [before, after].map((side) => (side?.kind === "file" ? side : undefined));
  const content = sameBytes || !(old || fresh) ? {} : await compareContent(path, old, fresh, room);
  if (content.note) notes.push(content.note);
  return { path, change, kind: (after ?? before)?.kind ?? "other", diff: content.diff ?? "", notes };
}

async function compareContent(
  path: string,
  before: FileVersion | undefined,
  after: FileVersion | undefined,
  room: number,
): Promise<{ diff?: string; note?: string }> {
  const files = [before, after].filter((side) => side !== undefined);
  const sizes = `${files.map(({ size }) => size).join(" to ")} bytes`;
  if (files.every(({ size }) => size === 0)) return { note: "empty" };
  if (room < MAX_DIFF_CHARACTERS || files.some(({ size }) => size > MAX_FILE_BYTES))
    return { note: `too much to show, ${sizes}` };
  const [old, fresh] = await Promise.all([before, after].map((side) => side && readPart(side, 0, MAX_FILE_BYTES)));
  if ((before && !old) || (after && !fresh)) return { note: `unreadable, ${sizes}` };
  if ([old, fresh].some((bytes) => bytes && looksBinary(bytes))) return { note: `binary, ${sizes}` };

  const [oldText, newText] = [old && decodeText(old), fresh && decodeText(fresh)];
  if (oldText === newText) return { note: `only the encoding differs, ${sizes}` };
  if (oldText?.replaceAll("\r\n", "\n") === newText?.replaceAll("\r\n", "\n")) {
    return { note: `only line endings differ, ${sizes}` };
  }
  const diff = unifiedDiff(path, oldText, newText);
  if (diff.length <= MAX_DIFF_CHARACTERS) return { diff };
  return { diff: diff.slice(0, diff.lastIndexOf("\n", MAX_DIFF_CHARACTERS - 1) + 1), note: `diff cut short, ${sizes}` };
}

function octal(side: FileVersion | undefined): string {
  return (side?.mode ?? 0).toString(8).padStart(3, "0");
}
