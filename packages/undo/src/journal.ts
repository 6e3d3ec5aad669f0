import * as fs from "node:fs";
import { type FileOperation, pathToBytes } from "@gaia/core";
import { dirname } from "@gaia/core/path";
import { type Entries, type Entry, entryOf, sameContent, sameStamp } from "./entry.ts";
import { idOf, readJson, writeStoreFile } from "./objects.ts";
import { childOf, isWithin, parentOf } from "./paths.ts";
import { type Move, NO_PARENT, type Plan } from "./plan.ts";
import type { Project } from "./project.ts";
import { temporaryFor } from "./restore.ts";
import { type StatsByPath, statWithAncestors } from "./stat-paths.ts";

/** An undo or redo that is under way. It is on disk before any file is touched, so that the next run can finish it. */
export interface Journal {
  redo: boolean;
  /** The turn's record. */
  name: string;
  token: string;
  /** The original modes of the paths that had to be made accessible, to be restored at the end. */
  unlocked: [path: string, mode: number][];
  /** Absent until every file that it replaces or removes has been saved. */
  plan?: Plan;
}

export function readJournal({ store }: Project): Journal | undefined {
  return readJson<Journal>(store.journal);
}

export function writeJournal({ store }: Project, journal: Journal): void {
  fs.mkdirSync(dirname(store.journal), { recursive: true, mode: 0o700 });
  writeStoreFile(store.journal, JSON.stringify(journal));
}

/**
 * Describes paths as they are now. With a journal, paths that we own but may not read or enter are made accessible
 * first, and are described with their original modes.
 */
export async function inspectNow(
  project: Project,
  paths: readonly string[],
  journal?: Journal,
): Promise<{ found: StatsByPath; now: Entries }> {
  const { uid: own } = project.workspace.system;
  const parents = new Set(paths.map(parentOf));
  const needed = (path: string, { kind }: Entry): number =>
    kind === "file" ? 0o400 : kind !== "folder" ? 0 : parents.has(path) ? 0o700 : 0o100;
  const opened: Entries = new Map();
  for (;;) {
    const found = await statWithAncestors(project, paths);
    const now: Entries = new Map();
    for (const [path, stat] of found) if (stat && !(stat instanceof Error)) now.set(path, entryOf(stat));
    const closed = [...now].filter(
      ([path, entry]) =>
        own !== 0 && entry.uid === own && (~entry.mode & needed(path, entry)) !== 0 && !opened.has(path),
    );
    if (!journal || closed.length === 0) {
      for (const [path, mode] of journal?.unlocked ?? []) {
        const entry = now.get(path);
        if (entry) now.set(path, { ...(opened.get(path) ?? entry), mode });
      }
      return { found, now };
    }
    const known = new Set(journal.unlocked.map(([path]) => path));
    for (const [path, entry] of closed) {
      opened.set(path, entry);
      if (!known.has(path)) journal.unlocked.push([path, entry.mode]);
    }
    writeJournal(project, journal);
    await project.files.apply(
      closed.map(([path, { kind, mode }]) => [setMode(path, mode | (kind === "file" ? 0o400 : 0o700))]),
    );
  }
}

/** Restores the modes of the paths that were made accessible, except those that the restore changed or removed. */
export async function relock(project: Project, { unlocked }: Journal, changed: ReadonlySet<string>): Promise<void> {
  const due = unlocked.filter(([path]) => !changed.has(path)).sort(([a], [b]) => (a < b ? 1 : -1));
  if (due.length > 0) await project.files.apply(due.map(([path, mode]) => [setMode(path, mode)]));
}

/**
 * The moves that are still to do after a restore was cut off. If a file is neither version, nor one partly written over
 * the other, someone has changed it since, and it goes into `failed`.
 */
export async function remainder(project: Project, journal: Journal, failed: Map<string, string>): Promise<Move[]> {
  const { objects } = project.store;
  const moves = journal.plan?.moves ?? [];
  const temporaries = moves.flatMap(({ path, to }) => (to?.id ? temporaryFor(path, journal.token) : []));
  const paths = [...moves.flatMap(({ path, source }) => [path, source ?? []].flat()), ...temporaries];
  const { now } = await inspectNow(project, paths, journal);
  await project.files.apply(temporaries.filter((path) => now.has(path)).map((path) => [{ op: "remove", path }]));

  const files = moves.filter(({ path, source }) => !source && /file|link/.test(now.get(path)?.kind ?? ""));
  const torn = new Set<string>();
  let index = 0;
  for await (const content of project.files.readMany(
    files.map(({ path }) => path),
    project.limits.fileBytes,
  )) {
    const { path, from, to } = files[index++] as Move;
    if (content instanceof Error) continue;
    const entry = now.get(path) as Entry;
    entry.id = idOf(content);
    if (entry.id === from?.id || entry.id === to?.id || !from?.id || !to?.id) continue;
    if (isTorn(content, objects.get(from.id), objects.get(to.id))) torn.add(path);
  }

  const folders = new Set(moves.flatMap(({ path, to }) => (to?.kind === "folder" ? path : [])));
  return moves.flatMap((move) => {
    const { path, from, to, source } = move;
    const current = now.get(path);
    if (source ? to && current && sameStamp(current, to) : !current && !to) return [];
    const ours = source
      ? !current && now.get(source)?.ino === to?.ino
      : !current || torn.has(path) || [from, to].some((side) => side && sameContent(current, side));
    const placed =
      now.get(parentOf(path))?.kind === "folder" || (folders.has(parentOf(path)) && !failed.has(parentOf(path)));
    // The move is repeated, since the path may still have its temporary mode, or lack its owner.
    if (ours && placed) return { ...move, from: current };
    failed.set(path, ours ? NO_PARENT : "changed since the undo was cut off");
    return [];
  });
}

/**
 * Puts a plain, private copy of a saved file where the user can get at it. A link becomes a file that holds its target.
 */
export function keepCopy(project: Project, folder: string, side: string, path: string, entry: Entry | undefined): void {
  const content = entry?.id ? project.store.objects.get(entry.id) : undefined;
  if (!content) return;
  const inside = path !== project.top && isWithin(project.top, path);
  const name = inside
    ? `${side}/${path.slice(childOf(project.top, "").length)}`
    : `${side}-outside/${path.replace(":", "")}`;
  fs.mkdirSync(pathToBytes(dirname(`${folder}/${name}`)), { recursive: true, mode: 0o700 });
  fs.writeFileSync(pathToBytes(`${folder}/${name}`), content, { mode: 0o600 });
}

/** Whether `content` could be an interrupted write of `wanted` over `old`. Such a write may extend the file first. */
function isTorn(content: Uint8Array, old: Buffer | undefined, wanted: Buffer | undefined): boolean {
  if (!old || !wanted || content.length < old.length || content.length > Math.max(old.length, wanted.length)) {
    return false;
  }
  let at = 0;
  while (at < content.length && content[at] === wanted[at]) at++;
  return content.subarray(at).every((byte, offset) => byte === (old[at + offset] ?? wanted[at + offset]));
}

function setMode(path: string, mode: number): FileOperation {
  return { op: "attributes", path, attributes: { mode } };
}
