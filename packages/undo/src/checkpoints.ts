import { existsSync, readdirSync } from "node:fs";
import { describeError, type Footprint, TaskQueue, type Workspace } from "@gaia/core";
import { join, resolve } from "@gaia/core/path";
import { type CheckpointLimits, DEFAULT_LIMITS } from "./limits.ts";
import type { CallToSave, Recorder } from "./recorder.ts";
import type { FileChanges } from "./report.ts";
import { GAPS, type PathNote, shortened, TurnUnderWay, type UndoReport } from "./report.ts";
import type { Store } from "./store.ts";

const MAX_LABEL_CHARS = 100;

/** Where checkpoints are taken and kept. */
export interface CheckpointsOptions {
  /** Any workspace: this machine, a sandbox or a remote target. */
  workspace: Workspace;
  /** What `findProjectRoot` gives, if the caller has asked already. It saves the first call a round trip. */
  project?: string;
  /** A folder on this machine that holds the checkpoints of every project, such as ~/.gaia/checkpoints. */
  store: string;
  /** Absolute paths on this machine that scans pass over, such as the agent's own logs. The store is always one. */
  exclude?: readonly string[];
  limits?: Partial<CheckpointLimits>;
  /** Called with a message when an interrupted undo from an earlier run has been completed. */
  onNotice?: (message: string) => void;
  /** Checkpoints with the same machine and options. Calls of theirs and ours that come together then share one scan. */
  shareScansWith?: Checkpoints;
}

/**
 * Whether a turn can be undone. `skipped` lists paths that were not saved although they are not ignored. `reason` is
 * worded to follow "because".
 */
export type Coverage = { covered: true; skipped: PathNote[] } | { covered: false; reason: string };

/** What a turn changed. Paths are as in an `UndoReport`. */
export interface TurnChanges {
  changed: string[];
  notCovered: PathNote[];
}

/** A call whose files have been saved. */
export interface SavedCall {
  coverage: Coverage;
  /** One line that says which of the call's effects cannot be undone. */
  notUndoable?: string;
  /** Records what the call changed. `runsOn` keeps watching until `endJob`; `authored` is what a file tool wrote. */
  finish(outcome?: { runsOn?: boolean; authored?: readonly string[] }): Promise<void>;
  /** Records what a background job has changed since `finish`. `finished` says that the job ended by itself. */
  endJob(finished: boolean): Promise<void>;
}

/** The calls that one undo takes back together. Several turns can be open at once. */
export interface TurnRecord {
  /** Saves what a call may change. Rejects only on abort. */
  save(call: CallToSave): Promise<SavedCall>;
  end(): Promise<void>;
}

const NOTHING_SAVED = { finish: async (): Promise<void> => {}, endJob: async (): Promise<void> => {} };

/** Undo and redo for one project, turn by turn, whatever program made the changes. */
export class Checkpoints {
  readonly #options: CheckpointsOptions;
  readonly #stores: Map<string, Store>;
  #recorder: Recorder | undefined;
  readonly #queue = new TaskQueue();
  /** The ids of the turns recorded here that may have changed something. */
  readonly #used = new Set<string>();
  /** Set from `begin` to `end`. */
  #begun: { id: string; turn: TurnRecord; call: Promise<SavedCall> } | undefined;

  constructor(options: CheckpointsOptions) {
    this.#options = { ...options, store: resolve(options.store) };
    this.#stores = options.shareScansWith ? options.shareScansWith.#stores : new Map();
  }

  /** Starts a turn that is recorded call by call, so that what others change between its calls is not part of it. */
  turn(label: string): TurnRecord {
    return this.#turn(newId(), label);
  }

  /** One line for the approval request, on which of a call's effects could not be undone. Rejects only on abort. */
  async forecast(call: CallToSave): Promise<string | undefined> {
    if (changesNothing(call.footprint)) return undefined;
    return this.#withRecorder((recorder) => recorder.forecast(call)).catch((error: unknown) => {
      call.signal?.throwIfAborted();
      return nothingUndoable(reasonOf(error));
    });
  }

  /** Records the folder as the start of a turn. Until `end`, calling it again is free. Rejects only on abort. */
  async begin(label: string, signal?: AbortSignal): Promise<Coverage> {
    if (!this.#begun) {
      const id = newId();
      const turn = this.#turn(id, label);
      this.#begun = { id, turn, call: turn.save({ signal }) };
    }
    const begun = this.#begun;
    try {
      return (await begun.call).coverage;
    } catch (error) {
      if (this.#begun === begun) this.#begun = undefined;
      throw error;
    }
  }

  /**
   * Closes the turn that `begin` started, and keeps it for undo if it changed anything. Undefined if no covered turn is
   * open.
   */
  async end(): Promise<TurnChanges | undefined> {
    const begun = this.#begun;
    this.#begun = undefined;
    const call = await begun?.call.catch(() => undefined);
    if (!begun || !call) return undefined;
    await call.finish().finally(() => begun.turn.end());
    if (!call.coverage.covered) return undefined;
    return this.#withRecorder(async (recorder) => {
      const changes: TurnChanges = { changed: [], notCovered: [] };
      for (const { path, before, after } of recorder.turnOf(begun.id)?.changes ?? []) {
        const name = recorder.project.nameOf(path, before ?? after);
        if (!before?.gap) changes.changed.push(name);
        else
          changes.notCovered.push({ path: name, reason: `${after ? "changed" : "deleted"}, but ${GAPS[before.gap]}` });
      }
      return changes;
    });
  }

  /** What the turns that were recorded through this object have changed in total. */
  async changes(): Promise<FileChanges> {
    if (this.#used.size === 0) return { files: [], unknown: [] };
    return this.#withRecorder(async (recorder) => recorder.changesOf([...this.#used])).catch((error: unknown) => ({
      files: [],
      unknown: [reasonOf(error)],
    }));
  }

  /** What the next undo would do; undefined if no turn is left. */
  async pending(): Promise<UndoReport | undefined> {
    return (await this.#withHistory((recorder) => recorder.pending(false)))?.report;
  }

  /** The changes that the next undo would take back, as the turn made them. Empty if there are none. */
  async diff(): Promise<string> {
    return (await this.#withHistory((recorder) => recorder.pending(true)))?.diff ?? "";
  }

  /**
   * Takes back the newest turn, if any, after ending one that `begin` started. Rejects while any other turn is open.
   */
  undo(): Promise<UndoReport | undefined> {
    return this.#step("undo");
  }

  /** Reapplies the changes that the last undo took back, unless a turn has changed files since. */
  redo(): Promise<UndoReport | undefined> {
    return this.#step("redo");
  }

  /** Finishes an undo or redo that was cut off in this project. It costs next to nothing when there is none. */
  async recover(): Promise<void> {
    const folder = join(this.#options.store, "unfinished");
    if (!existsSync(folder) || readdirSync(folder).length === 0) return;
    await this.#withHistory((recorder) => recorder.recover());
  }

  #turn(id: string, text: string): TurnRecord {
    const turn = { id, label: shortened(text, MAX_LABEL_CHARS) };
    let used = false;
    const save = async (call: CallToSave): Promise<SavedCall> => {
      call.signal?.throwIfAborted();
      if (changesNothing(call.footprint)) return { ...NOTHING_SAVED, coverage: { covered: true, skipped: [] } };
      used = true;
      this.#used.add(id);
      try {
        const opened = await this.#withRecorder((recorder) => recorder.open(turn, call));
        const { uncovered: reason, skipped, notUndoable } = opened;
        return {
          coverage: reason === undefined ? { covered: true, skipped } : { covered: false, reason },
          notUndoable,
          finish: (outcome = {}) => this.#collect((recorder) => recorder.collect(opened.id, outcome)),
          endJob: (finished) => this.#collect((recorder) => recorder.collect(opened.id, { finished })),
        };
      } catch (error) {
        call.signal?.throwIfAborted();
        const reason = reasonOf(error);
        // Whatever made the checkpoint fail may make this fail too. The caller is told in either case.
        await this.#withRecorder((recorder) => recorder.markUncovered(turn, reason)).catch(() => {});
        return { ...NOTHING_SAVED, coverage: { covered: false, reason }, notUndoable: nothingUndoable(reason) };
      }
    };
    return { save, end: async () => void (used && (await this.#queue.add(() => this.#recorder?.endTurn(id)))) };
  }

  #collect(work: (recorder: Recorder) => Promise<void>): Promise<void> {
    return this.#withRecorder(work).catch((cause: unknown) => {
      throw new Error(`The changes could not be recorded for undo, because ${reasonOf(cause)}.`, { cause });
    });
  }

  async #step(kind: "undo" | "redo"): Promise<UndoReport | undefined> {
    await this.end();
    return this.#withHistory((recorder) => recorder.step(kind === "redo")).catch((cause: unknown) => {
      if (cause instanceof TurnUnderWay) throw cause;
      throw new Error(`The ${kind} stopped because ${reasonOf(cause)}. Run it again to finish.`, { cause });
    });
  }

  #withHistory<Value>(work: (recorder: Recorder) => Promise<Value>): Promise<Value | undefined> {
    return this.#withRecorder(async (own) => {
      const recorder = await own.withHistory();
      return recorder && work(recorder);
    });
  }

  #withRecorder<Value>(work: (recorder: Recorder) => Promise<Value>): Promise<Value> {
    return this.#queue.add(async () => {
      const { workspace, project, store, exclude = [], limits, onNotice = () => {} } = this.#options;
      // Loaded lazily: it brings in hashing and compression, which a run that changes nothing never needs.
      const { Recorder } = await import("./recorder.ts");
      const options = { workspace, project, store, exclude, limits: { ...DEFAULT_LIMITS, ...limits } };
      this.#recorder ??= await Recorder.open({ ...options, stores: this.#stores }, onNotice);
      return work(this.#recorder);
    });
  }
}

function changesNothing(footprint: Footprint | undefined): boolean {
  return (
    footprint !== undefined && footprint.paths.length + footprint.unknown.length + footprint.otherEffects.length === 0
  );
}

function nothingUndoable(reason: string): string {
  return `Undo cannot take back any of this, because ${shortened(reason, 200)}.`;
}

function reasonOf(error: unknown): string {
  return describeError(error).replace(/\.$/, "");
}

function newId(): string {
  return Math.random().toString(36).slice(2, 12);
}
