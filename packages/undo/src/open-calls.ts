import * as fs from "node:fs";
import type { Entries, Entry } from "./entry.ts";
import { readJson, writeStoreFile } from "./objects.ts";
import { HEARTBEAT_MS, isPresent, startHeartbeat, uniqueName } from "./presence.ts";
import type { Store } from "./store.ts";
import type { PathChange, StoredTurn } from "./turn.ts";

/** What is on record of a call from before it runs, so that any agent can close it. This shape is stored. */
export interface CallRecord extends Pick<StoredTurn, "uncovered" | "beyond"> {
  turn: { id: string; label: string };
  /** The folder that was scanned, if any. */
  base?: string;
  /** When it began to wait for the lock. Its scan is later than this, but may be well before its start. */
  requestedAt?: number;
  named: [path: string, tree: boolean][];
  /** It is from version 1, which took back the change of a saved file wherever the new content came from. */
  migrated?: true;
}

/** A call or job that has begun and is not yet closed. Times are by our clock. */
export interface OpenCall extends CallRecord {
  id: string;
  startedAt: number;
  /** The latest time at which its agent may still have been running. */
  lastSeenAt: number;
  abandoned: boolean;
  /** The call has returned, but what it started is still running. */
  isJob: boolean;
}

/** A change that another call or an undo has recorded. `later` means that the other call began after this one. */
export type Recorded = Pick<PathChange, "path" | "before" | "after"> & { later?: boolean };

/** The store's `open/` folder. Everything but `abandon` needs the lock. */
export class OpenCalls {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Opens a call that starts from the latest scan of its `base`. The caller stops its heartbeat. */
  open(record: CallRecord, named: Entries): { id: string; stopHeartbeat: () => void } {
    const id = uniqueName();
    fs.mkdirSync(this.#path(id), 0o700);
    if (record.base !== undefined) this.#store.scans(record.base).pin(this.#path(id));
    if (named.size > 0) writeStoreFile(this.#path(id, "named.json"), JSON.stringify([...named]));
    writeStoreFile(this.#path(id, "call.json"), JSON.stringify({ ...record, namedEntries: named.size }));
    return { id, stopHeartbeat: startHeartbeat(this.#path(id, "owner")) };
  }

  /** Oldest first. One that was never fully opened is cleared away. */
  list(): OpenCall[] {
    const calls = fs.readdirSync(this.#store.path("open")).flatMap((id) => {
      const [file, owner] = [this.#path(id, "call.json"), this.#path(id, "owner")];
      if (!fs.existsSync(owner) || !fs.existsSync(file)) {
        this.discard(id);
        return [];
      }
      const turn = { id, label: "" };
      const record = readJson<CallRecord>(file) ?? { turn, named: [], uncovered: "its checkpoint is damaged" };
      // Taken from file times, not `Date.now`, because they are compared with file times, whose clock lags behind ours.
      const times = { startedAt: fs.statSync(file).mtimeMs, lastSeenAt: fs.statSync(owner).mtimeMs + HEARTBEAT_MS };
      return { ...record, ...times, id, abandoned: !isPresent(owner), isJob: fs.existsSync(this.#path(id, "job")) };
    });
    return calls.sort((a, b) => a.startedAt - b.startedAt);
  }

  /** What was saved before a call. Undefined if that is damaged. */
  before({ id, base }: OpenCall): { named: Entries; scanned: Entries } | undefined {
    const count = readJson<{ namedEntries: number }>(this.#path(id, "call.json"))?.namedEntries;
    const named = count === 0 ? [] : readJson<[string, Entry][]>(this.#path(id, "named.json"));
    const scanned = base === undefined ? new Map() : this.#store.scans(base).pinned(this.#path(id));
    return named && scanned && { named: new Map(named), scanned };
  }

  /** The changes since a call began that are on record already, oldest first. */
  recorded(id: string): Recorded[] {
    return readJson<Recorded[]>(this.#path(id, "recorded.json")) ?? [];
  }

  setRecorded(id: string, changes: readonly Recorded[]): void {
    writeStoreFile(this.#path(id, "recorded.json"), JSON.stringify(changes));
  }

  /** Passes recorded changes to the other open calls, so that they do not record them as their own. */
  share(changes: readonly Recorded[], from?: OpenCall): void {
    if (changes.length === 0) return;
    this.#store.lock.forgetScanUnlessItShows(changes);
    for (const { id, startedAt } of this.list()) {
      if (id === from?.id) continue;
      const later = from !== undefined && from.startedAt > startedAt;
      const told = changes.map(({ path, before, after }) => ({ path, before, after, later }));
      this.setRecorded(id, [...this.recorded(id), ...told]);
    }
  }

  markJob(id: string): void {
    fs.writeFileSync(this.#path(id, "job"), "", { mode: 0o600 });
  }

  /** Leaves a call for the next agent to close, as if this process had died. It needs no disk space. */
  abandon(id: string): void {
    if (fs.existsSync(this.#path(id, "owner"))) fs.truncateSync(this.#path(id, "owner"));
  }

  /** The owner file is removed first, so that a kill midway leaves nothing that looks like a damaged call. */
  discard(id: string): void {
    if (fs.existsSync(this.#path(id, "owner"))) fs.rmSync(this.#path(id, "owner"));
    fs.rmSync(this.#path(id), { recursive: true, force: true });
  }

  #path(id: string, ...parts: string[]): string {
    return this.#store.path("open", id, ...parts);
  }
}
