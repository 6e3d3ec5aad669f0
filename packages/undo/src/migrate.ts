import * as fs from "node:fs";
import { pathFromBytes } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";
import type { Entry, Gap } from "./entry.ts";
import { readJson, writeStoreFile } from "./objects.ts";
import { ancestorsOf, byPath, childOf, isWithin, storedPath } from "./paths.ts";
import { isPresent, lock } from "./presence.ts";
import type { Project } from "./project.ts";
import { ScanLog } from "./scan-log.ts";
import { keyOf } from "./store.ts";
import type { PathChange, StoredTurn } from "./turn.ts";

// Version 1 had a store for each working folder on this machine. Its paths are relative to that folder, with one
// character for each byte.

interface OldTurn extends Omit<StoredTurn, "id"> {
  misses: { path: string; what: "created" | "changed" | "deleted" | "touched"; gap: Gap | "movedIn" }[];
}

/** A version 1 store, and the working folder that it is about. */
export interface OldStore {
  path: string;
  base: string;
}

/** The version 1 stores of a project's folders that still hold checkpoints. */
export function oldStores({ store, workspace, root, top }: Project): OldStore[] {
  const all = join(store.home, "v1");
  if (workspace.id !== "local" || !fs.existsSync(all)) return [];
  const isRepository = (folder: string): boolean => fs.existsSync(childOf(folder, ".git"));
  const belongs = (folder: string): boolean =>
    folder === top || (isWithin(top, folder) && [folder, ...ancestorsOf(folder)].find(isRepository) === top);
  return fs.readdirSync(all).flatMap((key) => {
    const path = join(all, key);
    if (!fs.existsSync(join(path, "turns")) || !fs.existsSync(join(path, "folder"))) return [];
    const named = fs.readFileSync(join(path, "folder"), "utf8").slice(0, -1);
    const base = key === keyOf(workspace.root) ? root : storedPath(named, workspace.system.platform);
    return belongs(base) ? { path, base } : [];
  });
}

/**
 * Converts version 1 stores. Each step is safe to repeat, and the old files are removed last, so a kill loses nothing.
 * A store in which the older release has a turn running is left for later.
 */
export async function migrate(project: Project, stores: readonly OldStore[], signal?: AbortSignal): Promise<void> {
  const { store } = project;
  const unlocks: (() => void)[] = [];
  try {
    for (const { path } of stores) {
      for (const name of ["locks", "queue"]) fs.mkdirSync(join(path, name), { recursive: true, mode: 0o700 });
      unlocks.push(await lock(join(path, "locks"), join(path, "queue"), signal));
    }
    const idle = stores.filter(({ path }) => !inside(path, "open").some((open) => isPresent(join(open, "owner"))));
    for (const { path } of idle) {
      for (const object of inside(path, "git", "objects").flatMap((folder) => inside(folder))) {
        const target = store.path("objects", object.slice(join(path, "git", "objects").length));
        fs.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
        fs.renameSync(object, target);
      }
    }
    // The stores are merged by time, but each keeps its own order even if the clock was set back.
    const queues = idle.map((old) => inside(old.path, "turns").flatMap((file) => convertTurn(old, file) ?? []));
    for (let left = queues; left.length > 0; left = left.filter((queue) => queue.length > 0)) {
      const turn = left.sort((a, b) => (a[0]?.endedAt ?? 0) - (b[0]?.endedAt ?? 0))[0]?.shift();
      if (turn) store.save(turn);
    }
    for (const old of idle) {
      for (const open of inside(old.path, "open")) convertOpen(project, old, open);
      // Its `undone` folder stays, since reports have sent users there.
      fs.renameSync(join(old.path, "turns"), join(old.path, "git", "migrated"));
      for (const name of ["open", "scans.jsonl", "git"])
        fs.rmSync(join(old.path, name), { recursive: true, force: true });
    }
  } finally {
    for (const unlock of unlocks) unlock();
  }
}

function convertTurn({ base }: OldStore, file: string): StoredTurn | undefined {
  if (!file.endsWith(".json")) return undefined;
  const id = keyOf(`${file} ${fs.statSync(file).mtimeMs}`);
  const old = readJson<OldTurn>(file);
  if (!Array.isArray(old?.changes) || !Array.isArray(old.misses)) {
    return { id, label: "", endedAt: fs.statSync(file).mtimeMs, changes: [], uncovered: "its record is damaged" };
  }
  const { misses, changes, ...rest } = old;
  const all = [...changes, ...misses.flatMap(changeFor)].map((it) => ({ ...it, path: absolute(base, it.path) }));
  return { ...rest, id, changes: all.sort(byPath) };
}

/** Version 1 kept only the name of a path that it did not cover, so its entries are stand-ins that match no file. */
function changeFor({ path, what, gap }: OldTurn["misses"][number]): PathChange[] {
  const kind = what === "touched" || gap === "repository" ? "folder" : gap === "special" ? "other" : "file";
  const entry: Entry = { kind, mode: 0, uid: 0, gid: 0, ino: -1, size: -1, mtime: 0, ctime: 0 };
  if (gap === "movedIn") return [{ path, after: entry, held: "movedIn" }];
  if (what === "created") return [];
  return [{ path, before: { ...entry, gap }, after: what === "deleted" ? undefined : { ...entry, mtime: 1, gap } }];
}

/** A turn that was cut off becomes an abandoned call, with the times that say when it ran. */
function convertOpen({ store }: Project, { base }: OldStore, open: string): void {
  const [label, owner] = [join(open, "label"), join(open, "owner")];
  if (!fs.existsSync(label) || !fs.existsSync(owner)) return;
  const id = keyOf(open);
  const folder = store.path("open", id);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, 0o700);
  const entries = new ScanLog(join(open, "scans.jsonl")).pinned(open);
  if (entries) {
    store.scans(base).save(new Map([...entries].map(([path, entry]) => [absolute(base, path), entry])));
    store.scans(base).pin(folder);
  }
  const turn = { id, label: fs.readFileSync(label, "utf8") };
  for (const [name, text, timed] of [
    ["call.json", JSON.stringify({ turn, base, named: [], namedEntries: 0, migrated: true }), label],
    ["owner", "", owner],
  ] as const) {
    writeStoreFile(join(folder, name), text);
    fs.utimesSync(join(folder, name), new Date(), fs.statSync(timed).mtimeMs / 1000);
  }
}

function absolute(base: string, raw: string): string {
  return raw === "" ? base : childOf(base, pathFromBytes(Buffer.from(raw, "latin1")));
}

/** The paths in a folder, in order. None if it is missing. */
function inside(...parts: string[]): string[] {
  const folder = join(...parts);
  return (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []).map((name) => join(folder, name));
}
