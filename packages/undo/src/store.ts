import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { pathToBytes } from "@gaia/core";
import { join } from "@gaia/core/path";
import { BatchLock } from "./batch-lock.ts";
import { type CheckpointLimits, MIB, type OverLimit } from "./limits.ts";
import { Objects, readJson, writeStoreFile } from "./objects.ts";
import { isPresent, lock, startHeartbeat, uniqueName } from "./presence.ts";
import { ScanLog } from "./scan-log.ts";
import type { StoredTurn } from "./turn.ts";

/** A later format takes a folder of its own, so versions never read each other's files. */
const FORMAT = "v2";
const PARTS = ["objects", "scans", "locks", "queue", "open", "running", "turns", "redo", "undone"];
/** What is left free on the store's disk. */
const RESERVE_BYTES = 32 * MIB;
/** After a scan has taken long and failed, the folder is not scanned for this long, or every call would wait for it. */
const RETRY_AFTER_MS = 10 * 60 * 1000;

/** The turns that can be undone, or those that can be redone. */
export type Stack = "turns" | "redo";

interface Failure {
  at: number;
  count: number;
  limit: OverLimit["limit"];
  limits: CheckpointLimits;
}

/** The files that hold one project's checkpoints. Everything but `lock` needs the lock. */
export class Store {
  /** The parent of every version's stores. */
  readonly home: string;
  readonly objects: Objects;
  /** Exists while an undo or redo is under way. All projects' are in one folder, so that a start can check at once. */
  readonly journal: string;
  readonly lock: BatchLock = new BatchLock((signal) => this.#takeLock(signal));
  readonly #name: string;
  readonly #folder: string;
  readonly #logs = new Map<string, ScanLog>();

  constructor(home: string, machine: string, project: string) {
    this.home = home;
    this.#name = `${machine}\n${project}\n`;
    this.#folder = join(home, FORMAT, keyOf(this.#name));
    this.journal = join(home, "unfinished", `${keyOf(this.#name)}.json`);
    this.objects = new Objects(this.path("objects"));
  }

  path(...parts: string[]): string {
    return join(this.#folder, ...parts);
  }

  exists(): boolean {
    return fs.existsSync(this.path("project"));
  }

  /** Creates the store if need be, and gives the function that unlocks it. */
  async #takeLock(signal?: AbortSignal): Promise<() => void> {
    for (const name of PARTS) fs.mkdirSync(this.path(name), { recursive: true, mode: 0o700 });
    if (!this.exists()) {
      fs.chmodSync(join(this.home, FORMAT), 0o700);
      fs.writeFileSync(this.path("project"), pathToBytes(this.#name), { mode: 0o600 });
    }
    return lock(this.path("locks"), this.path("queue"), signal);
  }

  /** The bytes that may be added. */
  room(): number {
    const { bavail, bsize } = fs.statfsSync(this.#folder);
    return Math.max(0, bavail * bsize - RESERVE_BYTES);
  }

  /** The last scan of a folder. */
  scans(base: string): ScanLog {
    const log = this.#logs.get(base) ?? new ScanLog(this.path("scans", `${keyOf(base)}.jsonl`));
    this.#logs.set(base, log);
    return log;
  }

  /** Records that a scan took long and then failed, so that no agent repeats it at once. */
  noteFailure(base: string, limits: CheckpointLimits, limit: Failure["limit"]): void {
    const failure: Failure = { at: Date.now(), count: (this.#failure(base, limits)?.count ?? 0) + 1, limit, limits };
    writeStoreFile(this.path(`late-${keyOf(base)}`), JSON.stringify(failure));
  }

  /**
   * The limit that a folder recently exceeded, if any. A timeout gets a second try, which can reuse what the first one
   * copied.
   */
  recentFailure(base: string, limits: CheckpointLimits): Failure["limit"] | undefined {
    const failure = this.#failure(base, limits);
    return failure && (failure.count > 1 || failure.limit !== "timeMs") ? failure.limit : undefined;
  }

  /** Marks a turn as running until the returned function is called. Calling that needs no lock. */
  markRunning(id: string, label: string): () => void {
    const stopHeartbeat = startHeartbeat(this.path("running", id), label);
    return () => {
      stopHeartbeat();
      fs.rmSync(this.path("running", id), { force: true });
    };
  }

  running(): { id: string; label: string }[] {
    return fs.readdirSync(this.path("running")).flatMap((id) => {
      const path = this.path("running", id);
      if (isPresent(path)) return { id, label: readJson<{ label: string }>(path)?.label ?? "" };
      fs.rmSync(path, { force: true });
      return [];
    });
  }

  /** The names of the records on a stack, newest first. Each is a number and the turn's id. */
  names(stack: Stack): string[] {
    const names = fs.readdirSync(this.path(stack)).filter((name) => name.endsWith(".json"));
    return names.sort().reverse();
  }

  /** Records are ordered by number and not by time, because a clock can be set back. */
  nextNumber(stack: Stack): number {
    return (Number.parseInt(this.names(stack)[0] ?? "", 10) || 0) + 1;
  }

  find(stack: Stack, id: string): string | undefined {
    return this.names(stack).find((name) => name.endsWith(`-${id}.json`));
  }

  /** An unreadable record is returned as an empty, uncovered turn, so that an undo does not silently skip it. */
  read(stack: Stack, name: string): StoredTurn {
    const turn = readJson<StoredTurn>(this.path(stack, name));
    if (Array.isArray(turn?.changes)) return { ...turn, id: idIn(name) };
    const endedAt = fs.statSync(this.path(stack, name)).mtimeMs;
    return { id: idIn(name), label: "", endedAt, changes: [], uncovered: "its record is damaged" };
  }

  /** Writes a turn's record. With a `number`, or if it is new, it moves to that place. */
  save(turn: StoredTurn, number?: number): void {
    const old = this.find("turns", turn.id);
    const name = number === undefined && old ? old : recordName(number ?? this.nextNumber("turns"), turn.id);
    writeStoreFile(this.path("turns", old ?? name), JSON.stringify(turn));
    if (old && old !== name) fs.renameSync(this.path("turns", old), this.path("turns", name));
  }

  /** Moves a record to the top of the other stack, in one step. */
  move(from: Stack, name: string): void {
    const to = from === "turns" ? "redo" : "turns";
    // A job may have given its turn a second record since the first was undone.
    const id = this.find(to, idIn(name)) ? uniqueName() : idIn(name);
    fs.renameSync(this.path(from, name), this.path(to, recordName(this.nextNumber(to), id)));
  }

  discard(stack: Stack, name: string): void {
    fs.rmSync(this.path(stack, name), { force: true });
  }

  #failure(base: string, limits: CheckpointLimits): Failure | undefined {
    const last = readJson<Failure>(this.path(`late-${keyOf(base)}`));
    const applies = last && JSON.stringify(last.limits) === JSON.stringify(limits);
    return applies && Math.abs(Date.now() - last.at) < RETRY_AFTER_MS ? last : undefined;
  }
}

export function keyOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}

function recordName(number: number, id: string): string {
  return `${String(number).padStart(9, "0")}-${id}.json`;
}

function idIn(name: string): string {
  return name.slice(name.indexOf("-") + 1, -".json".length);
}
