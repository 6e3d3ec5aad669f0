import { createHash } from "node:crypto";
import { fallBackTo, type Workspace } from "@gaia/core";
import { fromRaw, nulTerminated } from "./names.ts";
import { smallBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([\da-f]{64})\nsize (\d+)\n$/;
const MAX_POINTER_BYTES = 1024;
/** How much of Git LFS files one call reads to compare them. */
const MAX_HASHED_BYTES = 2 ** 30;
/** An entry of `git ls-files --stage --debug -z`, which alone tells the size that a file had on disk. */
const INDEX_ENTRY = /(\d{6}) ([\da-f]+) 0\t([^\0]*)\0(?: {2}.*\n)*? {2}size: (\d+)/g;

/** A file that git would pass through a program before comparing it. */
export interface FilteredFile {
  filter: string;
  /** How the file on disk compares with the index, as far as that is known without the program. */
  state: "same" | "changed" | "unknown";
  /** Its blob in the index. */
  id?: string;
}

/**
 * Finds which of `paths` have a clean filter, and whether each has changed. Compared without the filter, they would
 * always seem changed.
 */
export async function filteredFiles(
  repository: Repository,
  paths: readonly string[],
): Promise<Map<string, FilteredFile>> {
  const { workspace, signal } = repository.context;
  const filters = await driversWith(repository, "filter", ["clean", "process"], paths);
  const files = new Map<string, FilteredFile>();
  if (filters.size === 0) return files;
  const index = await readIndex(repository);
  const ids = [...filters.keys()].flatMap((path) => index.get(path)?.id ?? []);
  const pointers = new Map<string, RegExpExecArray | null>();
  for await (const [id, content] of smallBlobs(repository.git, ids, MAX_POINTER_BYTES)) {
    pointers.set(id, LFS_POINTER.exec(content.toString("latin1")));
  }
  const modesCount = !/^(false|no|off|0)$/i.test(repository.settings.get("core.filemode") ?? "");
  let hashed = 0;
  const stats = await workspace.statMany([...filters.keys()].map((path) => repository.absolute(path)));
  for (const [at, [path, filter]] of [...filters].entries()) {
    const found = stats[at];
    const onDisk = found instanceof Error ? undefined : found;
    // Links and submodules pass through no filter.
    if (onDisk && onDisk.kind !== "file") continue;
    const entry = index.get(path);
    const file: FilteredFile = { filter, state: "unknown", id: entry?.id };
    files.set(path, file);
    if (!entry || !onDisk) continue;
    const [, sha256, size] = pointers.get(entry.id) ?? [];
    // Git's own shortcut. It records a size of 0 where it does not know one.
    const resized = entry.size !== 0 && entry.size !== onDisk.size % 2 ** 32;
    const newMode = modesCount && entry.executable !== ((onDisk.mode & 0o100) !== 0);
    if (resized || newMode || (sha256 && Number(size) !== onDisk.size)) file.state = "changed";
    else if (sha256 && hashed + onDisk.size <= MAX_HASHED_BYTES) {
      hashed += onDisk.size;
      const actual = await hashOf(workspace, repository.absolute(path), signal).catch(fallBackTo(undefined));
      signal.throwIfAborted();
      if (actual) file.state = actual === sha256 ? "same" : "changed";
    }
  }
  return files;
}

/** For each path whose `filter` or `diff` attribute names a driver with one of these programs, the driver's name. */
export async function driversWith(
  { git, top, settings }: Repository,
  attribute: "filter" | "diff",
  programs: readonly string[],
  paths: readonly string[],
): Promise<Map<string, string>> {
  const isProgram = (key: string): boolean =>
    key.startsWith(`${attribute}.`) && programs.some((program) => key.endsWith(`.${program}`));
  const drivers = new Map<string, string>();
  if (paths.length === 0 || ![...settings.keys()].some(isProgram)) return drivers;
  const args = ["check-attr", "-z", "--stdin", attribute];
  const fields = await git.with({ cwd: top }).fields(args, { stdin: nulTerminated(paths) });
  for (let index = 0; index < fields.length; index += 3) {
    const [path = "", , driver = ""] = fields.slice(index, index + 3);
    if (programs.some((name) => settings.get(`${attribute}.${driver}.${name}`))) drivers.set(path, fromRaw(driver));
  }
  return drivers;
}

async function readIndex({
  git,
  top,
}: Repository): Promise<Map<string, { id: string; size: number; executable: boolean }>> {
  const withFilter = [".", ":(exclude,attr:!filter)"];
  const listing = await git.with({ cwd: top }).bytes(["ls-files", "--stage", "--debug", "-z", "--", ...withFilter]);
  return new Map(
    [...listing.toString("latin1").matchAll(INDEX_ENTRY)].map(([, mode, id = "", path = "", size]) => [
      path,
      { id, size: Number(size), executable: mode === "100755" },
    ]),
  );
}

async function hashOf(workspace: Workspace, path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of workspace.read(path)) {
    signal.throwIfAborted();
    hash.update(chunk);
  }
  return hash.digest("hex");
}
