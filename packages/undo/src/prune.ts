import * as fs from "node:fs";
import { join } from "node:path";
import type { Entry } from "./entry.ts";
import type { CheckpointLimits } from "./limits.ts";
import type { Store } from "./store.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const KEEP_MS = 30 * DAY_MS;
/** A sweep reads every record, so it waits for a day to pass or this much to be added. */
const SWEEP_AFTER_BYTES = 32 * 1024 * 1024;

/** Drops old turns, the objects that only they needed, and the stores of folders that are no longer worked in. */
export function prune(store: Store, limits: CheckpointLimits): void {
  for (const name of store.turnNames().slice(limits.turns)) store.discardTurn(name);
  const tally = store.path("unswept");
  const { added } = store.objects;
  store.objects.added = 0;
  const [sweptAt = 0, earlier = 0] = fs.existsSync(tally) ? fs.readFileSync(tally, "utf8").split(" ").map(Number) : [];
  if (earlier + added < Math.min(SWEEP_AFTER_BYTES, limits.bytes) && Date.now() - sweptAt < DAY_MS) {
    if (added > 0) fs.writeFileSync(tally, `${sweptAt} ${earlier + added}`);
    return;
  }
  store.objects.sweep(dropOldTurns(store, limits));
  for (const name of fs.readdirSync(store.path("undone"))) removeIfOld(store.path("undone", name), ".");
  // Every use of a store takes its lock.
  for (const name of fs.readdirSync(store.all)) removeIfOld(join(store.all, name), "locks");
  fs.writeFileSync(tally, `${Date.now()} 0`);
}

/** Gives the ids that are still needed. The history may take twice the room that the folder may. */
function dropOldTurns(store: Store, limits: CheckpointLimits): Set<Entry["id"]> {
  const wanted = new Set<Entry["id"]>();
  for (const snapshot of [store.scans.latest(), ...store.openTurns().map(({ id }) => store.before(id))]) {
    for (const { id } of snapshot?.entries.values() ?? []) wanted.add(id);
  }
  let bytes = 0;
  for (const name of store.turnNames()) {
    const { changes, endedAt } = store.readTurn(name);
    if (bytes > 2 * limits.bytes || Date.now() - endedAt > KEEP_MS) {
      store.discardTurn(name);
      continue;
    }
    for (const entry of changes.flatMap(({ before, after }) => [before, after])) {
      if (entry?.id && !wanted.has(entry.id)) bytes += entry.size;
      wanted.add(entry?.id);
    }
  }
  return wanted;
}

function removeIfOld(folder: string, witness: string): void {
  try {
    if (Date.now() - fs.statSync(join(folder, witness)).mtimeMs > KEEP_MS) fs.rmSync(folder, { recursive: true });
  } catch {
    // It is not one of ours, or another agent is removing it.
  }
}
