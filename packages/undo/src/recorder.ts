import { describeError, type Footprint } from "@gaia/core";
import type { CallOutcome } from "./attribute.ts";
import { collect } from "./collect.ts";
import { scanBefore } from "./folder-scan.ts";
import { type CallPreview, forecast, skippedIn } from "./forecast.ts";
import { UndoHistory } from "./history.ts";
import { migrate, oldStores } from "./migrate.ts";
import { isPlainWrite, pathsOf, saveNamed, survey } from "./named-paths.ts";
import { OpenCalls } from "./open-calls.ts";
import { Project, type ProjectOptions } from "./project.ts";
import { prune } from "./prune.ts";
import type { FileChanges } from "./report.ts";
import { describeUndo, type PathNote, shortened, TurnUnderWay, type UndoReport } from "./report.ts";
import { merged, type PathChange, type StoredTurn } from "./turn.ts";

const MAX_EFFECT_CHARS = 60;

/** A call that is about to run. */
export interface CallToSave {
  /** Without one, any file of the project may change. */
  footprint?: Footprint;
  /** The folder that it runs in. Defaults to the workspace's root. */
  cwd?: string;
  signal?: AbortSignal;
}

/** What was saved before a call. */
export interface OpenedCall {
  id: string;
  notUndoable: string | undefined;
  uncovered: string | undefined;
  skipped: PathNote[];
}

/** All the work on one project's store, each piece under its lock. Other agents in the project share the store. */
export class Recorder {
  readonly project: Project;
  readonly #calls: OpenCalls;
  readonly #history: UndoHistory;
  readonly #notify: (message: string) => void;
  readonly #heartbeats = new Map<string, () => void>();
  readonly #running = new Map<string, () => void>();
  #migrated = false;

  static async open(options: ProjectOptions, notify: (message: string) => void): Promise<Recorder> {
    return new Recorder(await Project.open(options), notify);
  }

  constructor(project: Project, notify: (message: string) => void) {
    this.project = project;
    this.#calls = new OpenCalls(project.store);
    this.#history = new UndoHistory(project, this.#calls);
    this.#notify = notify;
  }

  /** The recorder whose history an undo from this folder should use, if any. It creates no store. */
  async withHistory(): Promise<Recorder | undefined> {
    const hasStore = (project: Project): boolean => project.store.exists() || oldStores(project).length > 0;
    if (hasStore(this.project)) return this;
    const enclosing = (await this.project.enclosing()).find(hasStore);
    return enclosing && new Recorder(enclosing, this.#notify);
  }

  forecast(call: CallToSave): Promise<string | undefined> {
    return this.#locked(call.signal, async () =>
      isPlainWrite(this.project, call.footprint) ? undefined : forecast(this.project, await this.#preview(call)),
    );
  }

  /** Saves what a call may change, and keeps it open until `collect`. */
  open(turn: { id: string; label: string }, call: CallToSave): Promise<OpenedCall> {
    const requestedAt = Date.now();
    return this.#locked(call.signal, async () => {
      const { project } = this;
      const preview = await this.#preview(call);
      const { footprint, named, scan, uncovered } = preview;
      if (named) await saveNamed(project, named, call.signal);
      const notUndoable = await forecast(project, preview);
      const beyond = [
        ...(named?.refused ?? []).map(([path, reason]) => ({ path: project.nameOf(path), reason })),
        ...(footprint?.otherEffects ?? []).map((part) => ({
          path: shortened(part, MAX_EFFECT_CHARS),
          reason: "not a change to files",
        })),
      ];
      // A device's times do not show a write.
      for (const [path, entry] of named?.scan.entries ?? []) {
        if (entry.kind === "other" && path.startsWith("/dev/")) beyond.push({ path, reason: "a device" });
      }
      const record = { turn, base: scan?.base, requestedAt, named: [...(named?.paths ?? [])], uncovered, beyond };
      const { id, stopHeartbeat } = this.#calls.open(record, named?.scan.entries ?? new Map());
      this.#heartbeats.set(id, stopHeartbeat);
      if (!this.#running.has(turn.id)) this.#running.set(turn.id, project.store.markRunning(turn.id, turn.label));
      project.programsStarted ||= needsScan(footprint) || footprint?.background === true;
      return { id, notUndoable, uncovered, skipped: scan ? skippedIn(project, scan.entries) : [] };
    });
  }

  /** Records a turn for which nothing could be saved, so that an undo does not take back an earlier turn by mistake. */
  markUncovered({ id, label }: { id: string; label: string }, reason: string): Promise<void> {
    return this.#withLock(undefined, async () => {
      const { store } = this.project;
      const turn = this.turnOf(id) ?? { id, label, changes: [] };
      store.save({ ...turn, endedAt: Date.now(), uncovered: reason }, store.nextNumber("turns"));
    });
  }

  /** Records what a call has changed. If that fails, the call is left on disk for the next one to close. */
  async collect(id: string, outcome: CallOutcome): Promise<void> {
    let runsOn = false;
    try {
      await this.#locked(undefined, async () => {
        const call = this.#calls.list().find((each) => each.id === id);
        if (!call) throw new Error("its checkpoint was deleted meanwhile");
        await collect(this.project, this.#calls, call, outcome);
        runsOn = outcome.runsOn === true;
        prune(this.project.store, this.#calls, this.project.limits);
      });
    } finally {
      if (!runsOn) {
        this.#heartbeats.get(id)?.();
        this.#heartbeats.delete(id);
        this.#calls.abandon(id);
      }
    }
  }

  endTurn(id: string): void {
    this.#running.get(id)?.();
    this.#running.delete(id);
  }

  turnOf(id: string): StoredTurn | undefined {
    const name = this.project.store.find("turns", id);
    return name === undefined ? undefined : this.project.store.read("turns", name);
  }

  changesOf(ids: readonly string[]): FileChanges {
    const turns = ids.flatMap((id) => this.turnOf(id) ?? []);
    const changes = turns.reduce<PathChange[]>((all, turn) => merged(all, turn.changes), []);
    return {
      files: changes.map(({ path, before, after, unsure }) => ({
        path: this.project.nameOf(path, after ?? before),
        change: !before ? "created" : after || unsure ? "modified" : "deleted",
      })),
      unknown: turns.flatMap(({ uncovered, beyond = [] }) => [
        ...(uncovered ? [uncovered] : []),
        ...beyond.map(({ path, reason }) => `${path}: ${reason}`),
      ]),
    };
  }

  pending(withDiff: boolean): Promise<{ report: UndoReport; diff: string } | undefined> {
    return this.#locked(undefined, async () => {
      await this.#collectJobs();
      const pending = await this.#history.pending(withDiff);
      const obstacle = this.#underWay();
      if (obstacle) pending?.report.warnings.push(obstacle.message);
      return pending;
    });
  }

  /** Undoes or redoes one turn. If the last attempt was cut off, it finishes that one instead. */
  step(redo: boolean): Promise<UndoReport | undefined> {
    return this.#withLock(undefined, async () => {
      const finished = await this.#history.finish();
      if (finished && Boolean(finished.redo) === redo) return finished;
      await this.#catchUp(finished);
      const obstacle = this.#underWay();
      if (obstacle) throw obstacle;
      await this.#collectJobs();
      return this.#history.step(redo);
    });
  }

  /** Completes the work that a killed agent left unfinished. */
  recover(): Promise<void> {
    return this.#locked(undefined, async () => {});
  }

  async #preview({ footprint, cwd, signal }: CallToSave): Promise<CallPreview> {
    const { project } = this;
    const preview: CallPreview = { footprint, cwd: cwd === undefined ? project.root : project.path(cwd) };
    if (needsScan(footprint)) {
      try {
        preview.scan = await scanBefore(project, signal);
      } catch (error) {
        signal?.throwIfAborted();
        preview.uncovered = describeError(error).replace(/\.$/, "");
      }
    }
    const paths = pathsOf(project, footprint);
    if (paths.length > 0) preview.named = await survey(project, paths, signal);
    return preview;
  }

  #underWay(): TurnUnderWay | undefined {
    const [running] = this.project.store.running();
    return running && new TurnUnderWay(running.label);
  }

  async #collectJobs(): Promise<void> {
    for (const call of this.#calls.list()) {
      if (call.isJob) await collect(this.project, this.#calls, call, { runsOn: true });
    }
  }

  async #catchUp(finished: UndoReport | undefined): Promise<void> {
    if (finished)
      this.#notify(
        `${finished.redo ? "A redo" : "An undo"} was cut off, and is now finished. ${describeUndo(finished)}`,
      );
    for (const call of this.#calls.list()) if (call.abandoned) await collect(this.project, this.#calls, call, {});
  }

  #locked<Value>(signal: AbortSignal | undefined, work: () => Promise<Value>): Promise<Value> {
    return this.#withLock(signal, async () => {
      await this.#catchUp(await this.#history.finish());
      return work();
    });
  }

  #withLock<Value>(signal: AbortSignal | undefined, work: () => Promise<Value>): Promise<Value> {
    return this.project.store.lock.run(async () => {
      if (!this.#migrated) await migrate(this.project, oldStores(this.project), signal);
      this.#migrated = true;
      return work();
    }, signal);
  }
}

function needsScan(footprint: Footprint | undefined): boolean {
  return footprint === undefined || footprint.unknown.length > 0;
}
