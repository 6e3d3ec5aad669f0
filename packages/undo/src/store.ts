import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { Objects, writeWhole } from "./objects.ts";
import { announce, HEARTBEAT_MS, isPresent, lock, uniqueName } from "./presence.ts";
import { ScanLog } from "./scan-log.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Turn } from "./turn.ts";

/** A later format takes a folder of its own, so versions never read each other's files. */
const FORMAT = "v1";
/** What is left free on the store's disk. */
const RESERVE_BYTES = 32 * 1024 * 1024;
/** How long a folder that took too long is not tried again, so that not every turn waits for it. */
const REST_MS = 10 * 60 * 1000;

/** A turn that has begun and has no record yet. */
export interface OpenTurn {
  id: string;
  label: string;
  startedAt: number;
  /** The latest that its agent can have been at work. */
  lastSeenAt: number;
  abandoned: boolean;
}

/** The files that hold one folder's checkpoints. Everything but `lock` needs the lock. */
export class Store {
  /** The parent of every folder's store. */
  readonly all: string;
  readonly gitDir: string;
  readonly objects: Objects;
  readonly scans: ScanLog;
  readonly #root: string;
  readonly #folder: string;

  constructor(store: string, root: string) {
    this.#root = root;
    this.all = join(store, FORMAT);
    this.#folder = join(this.all, createHash("sha256").update(root).digest("hex").slice(0, 24));
    this.gitDir = this.path("git");
    this.objects = new Objects(this.path("git", "objects"));
    this.scans = new ScanLog(this.path("scans.jsonl"));
  }

  path(...parts: string[]): string {
    return join(this.#folder, ...parts);
  }

  /** Creates the store if need be, and gives the function that unlocks it. */
  async lock(signal?: AbortSignal): Promise<() => void> {
    for (const name of ["git/objects", "git/refs", "git/info", "locks", "queue", "open", "turns", "undone"]) {
      fs.mkdirSync(this.path(name), { recursive: true, mode: 0o700 });
    }
    const unlock = await lock(this.path("locks"), this.path("queue"), signal);
    try {
      if (!fs.existsSync(this.path("git", "HEAD"))) {
        fs.chmodSync(this.all, 0o700);
        writeWhole(this.path("folder"), `${this.#root}\n`);
        writeWhole(this.path("git", "HEAD"), "ref: refs/heads/unused\n");
      }
    } catch (error) {
      unlock();
      throw error;
    }
    return unlock;
  }

  /** The bytes that may be added. */
  room(): number {
    const { bavail, bsize } = fs.statfsSync(this.#folder);
    return Math.max(0, bavail * bsize - RESERVE_BYTES);
  }

  /** Tells all agents that a checkpoint has just run out of this much time. */
  ranLate(timeMs: number): void {
    writeWhole(this.path("late"), JSON.stringify({ at: Date.now(), timeMs, count: this.#lateness(timeMs) + 1 }));
  }

  /** The second try counts, as it finds what the first one copied. */
  isResting(timeMs: number): boolean {
    return this.#lateness(timeMs) >= 2;
  }

  /** Opens a turn that starts from the latest scan. The caller stops its heartbeat. */
  open(label: string): { id: string; stopBeat: () => void } {
    const id = uniqueName();
    fs.mkdirSync(this.path("open", id));
    this.scans.pin(this.path("open", id));
    fs.writeFileSync(this.path("open", id, "label"), label);
    return { id, stopBeat: announce(this.path("open", id, "owner")) };
  }

  /** Oldest first. One that was never fully opened is cleared away. */
  openTurns(): OpenTurn[] {
    const turns = fs.readdirSync(this.path("open")).flatMap((id) => {
      const [label, owner] = [this.path("open", id, "label"), this.path("open", id, "owner")];
      if (!fs.existsSync(owner) || !fs.existsSync(label)) {
        this.discardOpen(id);
        return [];
      }
      // From a file's time, since it is compared with other files' times and their clock lags behind ours.
      const times = { startedAt: fs.statSync(label).mtimeMs, lastSeenAt: fs.statSync(owner).mtimeMs + HEARTBEAT_MS };
      return { id, label: fs.readFileSync(label, "utf8"), ...times, abandoned: !isPresent(owner) };
    });
    return turns.sort((a, b) => a.startedAt - b.startedAt);
  }

  /** The scan from which an open turn started. */
  before(id: string): Snapshot | undefined {
    return this.scans.pinned(this.path("open", id));
  }

  /** Leaves an open turn for whoever comes next, as if this process had died. Needs neither the lock nor disk space. */
  abandon(id: string): void {
    if (fs.existsSync(this.path("open", id, "owner"))) fs.truncateSync(this.path("open", id, "owner"));
  }

  discardOpen(id: string): void {
    fs.rmSync(this.path("open", id), { recursive: true, force: true });
  }

  /** The names of the recorded turns, newest first. */
  turnNames(): string[] {
    const names = fs.readdirSync(this.path("turns")).filter((name) => name.endsWith(".json"));
    return names.sort().reverse();
  }

  /** A record that cannot be read still holds its place, so that an undo does not silently reach past it. */
  readTurn(name: string): Turn {
    const turn = readJson<Turn>(this.path("turns", name));
    if (Array.isArray(turn?.changes) && Array.isArray(turn.misses)) return turn;
    const endedAt = fs.statSync(this.path("turns", name)).mtimeMs;
    return { label: "", startedAt: endedAt, endedAt, changes: [], misses: [], uncovered: "its record is damaged" };
  }

  /** Numbered, as a clock can be set back. */
  saveTurn(turn: Turn): void {
    const number = (Number.parseInt(this.turnNames()[0] ?? "", 10) || 0) + 1;
    writeWhole(this.path("turns", `${String(number).padStart(9, "0")}.json`), JSON.stringify(turn));
  }

  discardTurn(name: string): void {
    fs.rmSync(this.path("turns", name), { force: true });
  }

  /** How many checkpoints with at least this much time have lately run out of it. */
  #lateness(timeMs: number): number {
    const last = readJson<{ at: number; timeMs: number; count: number }>(this.path("late"));
    return last && last.timeMs >= timeMs && Math.abs(Date.now() - last.at) < REST_MS ? last.count : 0;
  }
}

/** Undefined for a file that is missing or damaged. */
function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(fs.readFileSync(path, "utf8")) as Value;
  } catch {
    return undefined;
  }
}
