import { existsSync, realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import { isInside, type Workspace } from "@gaia/core";
import { GitTimeout } from "../git.ts";
import { fromRaw, toRaw } from "../names.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { type CheckpointLimits, OverLimit } from "./limits.ts";
import { uniqueName } from "./presence.ts";
import { prune } from "./prune.ts";
import { CHANGED_SINCE, GAPS, type PathNote, reportOn, TurnUnderWay, type UndoReport } from "./report.ts";
import { Restore } from "./restore.ts";
import type { ScanOptions } from "./scan.ts";
import { type Snapshot, snapshotAfter, snapshotBefore } from "./snapshot.ts";
import { standings } from "./standing.ts";
import { type OpenTurn, Store } from "./store.ts";
import { compare, isEventful, type Turn } from "./turn.ts";
import { turnDiff } from "./turn-diff.ts";

/** The history of one folder, shared with every other agent that works there. */
export class Journal {
  readonly #workspace: Workspace;
  readonly #base: string;
  readonly #store: Store;
  readonly #excluded: readonly string[];
  readonly #limits: CheckpointLimits;
  #open: { id: string; stopBeat: () => void } | undefined;

  constructor(workspace: Workspace, store: string, exclude: readonly string[], limits: CheckpointLimits) {
    this.#workspace = workspace;
    this.#base = toRaw(workspace.root);
    this.#store = new Store(store, workspace.root);
    this.#excluded = [store, ...exclude];
    this.#limits = limits;
  }

  /** Opens a turn, and gives the paths that it does not cover although they are not ignored. */
  begin(label: string, signal?: AbortSignal): Promise<PathNote[]> {
    return this.#locked(signal, async () => {
      const store = this.#store;
      if (isInside(realpathSync(store.all), this.#workspace.root))
        throw new Error("this is the checkpoints' own folder");
      await this.#closeAbandoned(signal);
      const snapshot = await this.#snapshot(signal);
      if (snapshot.entries.get("")?.gap || snapshot.entries.size === 0) throw new Error("this folder cannot be read");
      store.scans.save(snapshot);
      this.#open = store.open(label);
      const skipped: PathNote[] = [];
      for (const [path, { gap }] of snapshot.entries) {
        if (gap === "large" || gap === "unreadable" || gap === "mount") {
          skipped.push({ path: fromRaw(path), reason: GAPS[gap] });
        }
      }
      return skipped;
    });
  }

  /** Marks a turn that has no checkpoint, so that an undo does not take an earlier turn for it. */
  async markUncovered(label: string, reason: string): Promise<void> {
    await this.#ifAny(async () => {
      const [newest] = this.#store.turnNames();
      const now = Date.now();
      // A run of such turns holds one place, so that they do not push the others out.
      if (newest && this.#store.readTurn(newest).uncovered) this.#store.discardTurn(newest);
      this.#store.saveTurn({ label, startedAt: now, endedAt: now, changes: [], misses: [], uncovered: reason });
      prune(this.#store, this.#limits);
    });
  }

  async end(): Promise<Turn | undefined> {
    const own = this.#open;
    if (!own) return undefined;
    this.#open = undefined;
    try {
      return await this.#locked(undefined, async () => {
        await this.#closeAbandoned();
        const open = this.#store.openTurns().find(({ id }) => id === own.id);
        if (!open) throw new Error("its checkpoint was deleted meanwhile");
        const turn = await this.#close(open);
        prune(this.#store, this.#limits);
        return turn;
      });
    } finally {
      own.stopBeat();
      this.#store.abandon(own.id);
    }
  }

  /** What the next undo would do, with its diff if that is wanted. */
  pending(withDiff: boolean): Promise<{ report: UndoReport; diff: string } | undefined> {
    return this.#ifAny(async () => {
      await this.#closeAbandoned();
      const [name] = this.#store.turnNames();
      if (name === undefined) return undefined;
      const turn = this.#store.readTurn(name);
      const due = standings(this.#base, turn).filter(({ state }) => state !== "asBefore");
      const refused = new Map(due.filter((s) => s.state === "changed").map((s) => [s.change.path, CHANGED_SINCE]));
      const changes = due.map(({ change }) => change);
      const taken = changes.filter(({ path }) => !refused.has(path));
      const report = reportOn(turn, changes, refused);
      const obstacle = this.#underWay();
      if (obstacle) report.warnings.push(obstacle.message);
      return { report, diff: withDiff ? turnDiff(taken, this.#store.objects) : "" };
    });
  }

  undo(): Promise<UndoReport | undefined> {
    return this.#ifAny(async () => {
      await this.#closeAbandoned();
      const obstacle = this.#underWay();
      if (obstacle) throw obstacle;
      const [name] = this.#store.turnNames();
      if (name === undefined) return undefined;
      const turn = this.#store.readTurn(name);
      const day = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
      const keep = this.#store.path("undone", `${day}-${uniqueName().slice(0, 4)}`);
      const restore = new Restore(this.#base, this.#store.objects, keep);
      const due = restore.run(turn).map(({ change }) => change);
      this.#store.discardTurn(name);
      return { ...reportOn(turn, due, restore.refused), ...(existsSync(keep) && { keptIn: keep }) };
    });
  }

  #underWay(): TurnUnderWay | undefined {
    const running = this.#store.openTurns().find(({ id }) => id !== this.#open?.id);
    return running && new TurnUnderWay(running.label);
  }

  async #snapshot(signal?: AbortSignal): Promise<Snapshot> {
    const { timeMs } = this.#limits;
    const tooSlow = new OverLimit("timeMs", this.#limits);
    if (this.#store.isResting(timeMs)) throw tooSlow;
    return snapshotBefore(await this.#scanOptions(signal), this.#store.scans.latest()).catch((error: unknown) => {
      if (!(error instanceof GitTimeout || (error instanceof OverLimit && error.limit === "timeMs"))) throw error;
      this.#store.ranLate(timeMs);
      throw tooSlow;
    });
  }

  /** Merely asking about a folder does not give it a store. */
  async #ifAny<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    return existsSync(this.#store.gitDir) ? this.#locked(undefined, work) : undefined;
  }

  async #locked<Value>(signal: AbortSignal | undefined, work: () => Promise<Value>): Promise<Value> {
    const unlock = await this.#store.lock(signal);
    try {
      return await work();
    } finally {
      unlock();
    }
  }

  async #closeAbandoned(signal?: AbortSignal): Promise<void> {
    for (const open of this.#store.openTurns()) if (open.abandoned) await this.#close(open, signal);
  }

  async #close({ id, label, startedAt, lastSeenAt, abandoned }: OpenTurn, signal?: AbortSignal): Promise<Turn> {
    const store = this.#store;
    const before = store.before(id);
    const after = before && (await snapshotAfter(await this.#scanOptions(signal), before));
    signal?.throwIfAborted();
    const times = { startedAt, endedAt: abandoned ? lastSeenAt : Date.now() + 1, interrupted: abandoned };
    let turn: Turn = { label, ...times, changes: [], misses: [], uncovered: "its checkpoint is damaged" };
    if (before && after) {
      const overlapped = this.#hadCompany(id, startedAt);
      const found = compare(this.#base, before.entries, after.entries, times);
      turn = { label, ...times, ...found, overlapped, partial: after.partial };
    }
    if (turn.uncovered || isEventful(turn)) store.saveTurn(turn);
    store.discardOpen(id);
    if (after) store.scans.save(after);
    return turn;
  }

  #hadCompany(id: string, startedAt: number): boolean {
    const store = this.#store;
    if (store.openTurns().some((other) => other.id !== id)) return true;
    const [newest] = store.turnNames();
    const last = newest === undefined ? undefined : store.readTurn(newest);
    return last?.overlapped === true && last.endedAt > startedAt;
  }

  async #scanOptions(signal?: AbortSignal): Promise<ScanOptions> {
    const [workspace, store, limits] = [this.#workspace, this.#store, this.#limits];
    const rules = await IgnoreRules.open(workspace, store.gitDir, limits.timeMs, signal);
    const real = await Promise.all(this.#excluded.map((path) => workspace.realPath(path).catch(() => path)));
    const excluded = new Set(real.map((path) => toRaw(relative(workspace.root, path).replaceAll(sep, "/"))));
    const { objects } = store;
    return { base: this.#base, excluded, rules, objects, limits, room: store.room(), signal };
  }
}
