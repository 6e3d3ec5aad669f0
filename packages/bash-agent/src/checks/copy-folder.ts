import {
  type FileOperation,
  type FileStat,
  type Files,
  isInside,
  isLinkFailure,
  type RestorableFiles,
} from "@gaia/core";
import { dirname, isAbsolute, join } from "@gaia/core/path";

const MAX_ENTRIES = 2000;
const MAX_MEBIBYTES = 8;

export interface FolderCopy {
  from: Files;
  root: string;
  to: RestorableFiles;
  /** The path of the copy, which must not exist yet. */
  copy: string;
  /**
   * Whether to copy a path without its content. It is called with the path alone, and for a file again with the
   * content.
   */
  withholds?: (path: string, content?: Uint8Array) => Promise<boolean>;
  signal: AbortSignal;
}

interface Entry {
  /** The path relative to the root. */
  name: string;
  stat: FileStat;
  empty: boolean;
}

/** Copies a small folder between machines, with its modes and times. On failure it returns the reason, as a clause. */
export async function copyFolder(options: FolderCopy): Promise<string | undefined> {
  const { from, root, to, copy, withholds, signal } = options;
  const entries = await entriesBelow(options);
  if (typeof entries === "string") return entries;
  const read = entries.filter(({ stat, empty }) => !empty && stat.kind !== "directory");
  const contents = new Map<Entry, Uint8Array>();
  let index = 0;
  const paths = read.map(({ name }) => join(root, name));
  for await (const content of from.readMany(paths, MAX_MEBIBYTES * 2 ** 20)) {
    signal.throwIfAborted();
    const entry = read[index++] as Entry;
    if (content instanceof Error) return `${entry.name} cannot be read`;
    if (!(await withholds?.(join(root, entry.name), content))) contents.set(entry, content);
  }

  const operations: FileOperation[] = [{ op: "mkdir", path: copy }];
  const last: FileOperation[] = [];
  for (const entry of entries) {
    const { kind, mode, mtimeMs } = entry.stat;
    const [path, content = new Uint8Array()] = [join(copy, entry.name), contents.get(entry)];
    if (kind === "directory") {
      operations.push({ op: "mkdir", path });
      // Filling a folder changes its time, so that is set last. It stays writable, so that the copy can be removed.
      last.push({ op: "attributes", path, attributes: { mode: mode | 0o700, mtimeMs } });
    } else if (kind === "symlink") operations.push({ op: "symlink", path, target: linkTarget(root, entry, content) });
    else operations.push({ op: "create", path, content, attributes: { mode: mode & 0o777, mtimeMs } });
  }
  const [error] = await to.apply([[...operations, ...last]]);
  if (isLinkFailure(error)) throw error;
  return error && `it cannot be copied (${error.message})`;
}

/** Lists everything below the root, parents before their children. Each level takes one round trip. */
async function entriesBelow({ from, root, withholds, signal }: FolderCopy): Promise<Entry[] | string> {
  const entries: Entry[] = [];
  let bytes = 0;
  for (let folders = [""]; folders.length > 0; ) {
    signal.throwIfAborted();
    const listings = await from.listMany(
      folders.map((folder) => join(root, folder)),
      { stats: true },
    );
    const level: Omit<Entry, "empty">[] = [];
    for (const [index, listing] of listings.entries()) {
      if (listing instanceof Error) return `${folders[index] || "it"} cannot be listed`;
      if (entries.length + level.length + listing.length > MAX_ENTRIES) return `it has over ${MAX_ENTRIES} entries`;
      for (const { name, stat } of listing) if (stat) level.push({ name: join(folders[index] ?? "", name), stat });
    }
    const judged = await Promise.all(
      level.map(async ({ name, stat }) => {
        const empty = stat.kind === "other" || (await withholds?.(join(root, name))) === true;
        return { name, stat, empty };
      }),
    );
    for (const { stat, empty } of judged) if (stat.kind === "file" && !empty) bytes += stat.size;
    if (bytes > MAX_MEBIBYTES * 2 ** 20) return `it holds over ${MAX_MEBIBYTES} MiB`;
    entries.push(...judged);
    folders = judged.filter(({ stat, empty }) => stat.kind === "directory" && !empty).map(({ name }) => name);
  }
  return entries;
}

/** A link that leaves the folder would reach files of the machine that it is copied to, so it becomes a broken link. */
function linkTarget(root: string, { name }: Entry, content: Uint8Array): string {
  const target = Buffer.from(content).toString();
  const stays = target !== "" && !isAbsolute(target) && isInside(root, join(root, dirname(name), target));
  return stays ? target : "/nonexistent";
}
