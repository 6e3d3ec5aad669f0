import * as fs from "node:fs";
import { join } from "@gaia/core/path";
import type { Entry } from "./entry.ts";
import { type CheckpointLimits, MIB } from "./limits.ts";
import type { OpenCalls } from "./open-calls.ts";
import { ScanLog } from "./scan-log.ts";
import type { Store } from "./store.ts";
import { mayHaveChanges } from "./turn.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const KEEP_MS = 30 * DAY_MS;
/** A sweep reads every record, so it waits for a day to pass or this much to be added. */
const SWEEP_AFTER_BYTES = 32 * MIB;
/** The record of a turn with no changes is smaller than this, unless it had very many calls. */
const SMALL_RECORD_BYTES = 64 * 1024;

/** Drops old turns, the objects that only they needed, and the stores of projects that are no longer worked in. */
export function prune(store: Store, calls: OpenCalls, limits: CheckpointLimits): void {
  dropBeyondCount(store, limits);
  const tally = store.path("unswept");
  const { added } = store.objects;
  store.objects.added = 0;
  const [sweptAt = 0, earlier = 0] = fs.existsSync(tally) ? fs.readFileSync(tally, "utf8").split(" ").map(Number) : [];
  if (earlier + added < Math.min(SWEEP_AFTER_BYTES, limits.bytes) && Date.now() - sweptAt < DAY_MS) {
    if (added > 0) fs.writeFileSync(tally, `${sweptAt} ${earlier + added}`);
    return;
  }
  for (const part of ["undone", "scans"]) {
    for (const name of fs.readdirSync(store.path(part))) removeIfOld(store.path(part, name), "");
  }
  store.objects.sweep(dropOldTurns(store, limits, inUse(store, calls)));
  for (const all of [join(store.home, "v1"), join(store.home, "v2")].filter((path) => fs.existsSync(path))) {
    // Every use of a store takes its lock, so the time of `locks` tells when it was last used.
    for (const name of fs.readdirSync(all)) removeIfOld(join(all, name), "locks");
  }
  fs.writeFileSync(tally, `${Date.now()} 0`, { mode: 0o600 });
}

/**
 * Keeps the newest turns up to the limit, not counting those that changed nothing. All turns older than a dropped one
 * go too, so that an undo never skips a turn.
 */
function dropBeyondCount(store: Store, limits: CheckpointLimits): void {
  const names = store.names("turns");
  if (names.length <= limits.turns) return;
  let count = 0;
  for (const name of names) {
    if (count >= limits.turns) store.discard("turns", name);
    else if (fs.statSync(store.path("turns", name)).size > SMALL_RECORD_BYTES) count++;
    else if (mayHaveChanges(store.read("turns", name))) count++;
  }
}

/** The ids that scans and open calls refer to. */
function inUse(store: Store, calls: OpenCalls): Set<Entry["id"]> {
  const wanted = new Set<Entry["id"]>();
  const snapshots = fs.readdirSync(store.path("scans")).map((name) => new ScanLog(store.path("scans", name)).latest());
  for (const call of calls.list()) {
    snapshots.push(...Object.values(calls.before(call) ?? {}));
    for (const { before, after } of calls.recorded(call.id)) wanted.add(before?.id).add(after?.id);
  }
  for (const entries of snapshots) for (const { id } of entries?.values() ?? []) wanted.add(id);
  return wanted;
}

/**
 * Drops turns that are too old, or beyond twice the folder's size limit. Adds the object ids of the rest to `wanted`.
 */
function dropOldTurns(store: Store, limits: CheckpointLimits, wanted: Set<Entry["id"]>): Set<Entry["id"]> {
  for (const stack of ["turns", "redo"] as const) {
    let bytes = 0;
    for (const name of store.names(stack)) {
      const { changes, endedAt } = store.read(stack, name);
      if (Date.now() - endedAt > KEEP_MS) bytes = Infinity;
      if (bytes > 2 * limits.bytes) {
        store.discard(stack, name);
        continue;
      }
      for (const entry of changes.flatMap(({ before, after, earlier }) => [before, after, earlier?.entry])) {
        if (entry?.id && !wanted.has(entry.id)) bytes += entry.size;
        wanted.add(entry?.id);
      }
    }
  }
  return wanted;
}

function removeIfOld(path: string, witness: string): void {
  try {
    if (Date.now() - fs.statSync(join(path, witness)).mtimeMs > KEEP_MS) fs.rmSync(path, { recursive: true });
  } catch {
    // It is not one of ours, or another agent is removing it.
  }
}
