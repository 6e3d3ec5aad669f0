import type { Git } from "./git.ts";
import type { ChangedFile } from "./patch.ts";

/** A tag's message can come before the first record. A merge has a colon, a mode and an id for each parent. */
const RAW = /(?:^|\n)(:+)((?:\d{6} )+)((?:[\da-f]{40,64} )+)([A-Z]+)\d*$/;
const NUMSTAT = /(?:^|\n)([\d-]+)\t([\d-]+)\t(.*)$/s;
const NO_OBJECT = /^0+$/;

/** A `git diff` or `git show`. */
export interface Comparison {
  git: Git;
  /** The command with its flags and refs; it puts the flags that it is given among its own. */
  args(flags: string[]): string[];
  pathspecs?: readonly string[];
}

/** One file of a comparison. Paths are raw and start at the top of the work tree. */
export interface ComparedFile {
  path: string;
  /** Differs from `path` after a rename or a copy. */
  oldPath: string;
  /** Git's letter, or in a merge one for each parent. */
  status: string;
  oldIds: string[];
  newId?: string;
  /** Whether git reads the new side from the work tree. Then only the file's time may have changed. */
  onDisk: boolean;
}

export function commandOf({ args, pathspecs = [] }: Comparison, flags: string[]): string[] {
  return [...args(flags), "--", ...pathspecs];
}

/** The files of a comparison, and git's count of lines for each. */
export async function listChanges(
  comparison: Comparison,
  flags = ["--numstat"],
): Promise<{ changes: ComparedFile[]; files: ChangedFile[] }> {
  const fields = await comparison.git.fields(
    commandOf(comparison, ["--raw", "--no-abbrev", ...flags, "-z", "--format="]),
  );
  const changes: ComparedFile[] = [];
  const files = new Map<string, ChangedFile>();
  for (let index = 0; index < fields.length; index++) {
    const next = (): string => fields[++index] ?? "";
    const field = fields[index] as string;
    const [, added, removed, name] = NUMSTAT.exec(field) ?? [];
    const [, parents, modes = "", ids = "", status] = RAW.exec(field) ?? [];
    if (status !== undefined) {
      const oldPath = next();
      const path = parents === ":" && /[RC]/.test(status) ? next() : oldPath;
      const sides = ids.trim().split(" ");
      const last = sides.pop() ?? "";
      const newId = NO_OBJECT.test(last) ? undefined : last;
      // A conflict is listed with no mode, although the file is there.
      const onDisk = !newId && (parents !== ":" || !modes.endsWith("000000 ")) && !/^D+$/.test(status);
      changes.push({ path, oldPath, status, oldIds: sides.filter((id) => !NO_OBJECT.test(id)), newId, onDisk });
    } else if (name !== undefined) {
      // A rename has no name here; the old and the new one follow.
      if (name === "") next();
      const path = name || next();
      files.set(path, { path, lines: added === "-" ? "binary" : `+${added} -${removed}` });
    }
  }
  return { changes, files: [...files.values()] };
}
