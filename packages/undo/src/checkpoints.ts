import { resolve } from "node:path";
import { describeError, type Workspace } from "@gaia/core";
import type { Journal } from "./journal.ts";
import { type CheckpointLimits, DEFAULT_LIMITS } from "./limits.ts";
import { nameOf, noteOn, type PathNote, TurnUnderWay, type UndoReport } from "./report.ts";

const MAX_LABEL_CHARS = 100;

/** Where checkpoints are taken and kept. */
export interface CheckpointsOptions {
  /** The host, rooted at the folder to cover. Not a confined one, which could not reach the store. */
  workspace: Workspace;
  /** Holds the checkpoints of every folder, such as ~/.gaia/checkpoints. */
  store: string;
  /** Absolute paths that an undo must never touch, such as the agent's own logs. The store is always one. */
  exclude?: readonly string[];
  limits?: Partial<CheckpointLimits>;
}

/** Whether a turn can be undone. `skipped` names what cannot although it is not ignored; `reason` can follow "because". */
export type Coverage = { covered: true; skipped: PathNote[] } | { covered: false; reason: string };

/** What a turn changed. Paths start at the folder, and a folder's ends in a slash. */
export interface TurnChanges {
  changed: string[];
  notCovered: PathNote[];
}

/** Undo for one folder, turn by turn, whatever program made the changes. */
export class Checkpoints {
  readonly #options: CheckpointsOptions;
  readonly #limits: CheckpointLimits;
  #journal: Journal | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Set from `begin` to `end`. */
  #coverage: Coverage | undefined;

  constructor(options: CheckpointsOptions) {
    if (options.workspace.confined) throw new Error("Checkpoints need an unconfined workspace.");
    this.#options = options;
    this.#limits = { ...DEFAULT_LIMITS, ...options.limits };
  }

  /** Records the folder before a turn's first change. Until `end`, calling it again is free. Rejects only on abort. */
  begin(label: string, signal?: AbortSignal): Promise<Coverage> {
    return this.#inOrder(async (journal) => {
      signal?.throwIfAborted();
      this.#coverage ??= await this.#begin(journal, shortened(label), signal);
      return this.#coverage;
    });
  }

  /** Closes the turn, and keeps it for undo if it changed anything. Undefined if no covered turn is open. */
  end(): Promise<TurnChanges | undefined> {
    return this.#inOrder((journal) => this.#end(journal));
  }

  /** What the next undo would do; undefined if no turn is left. */
  pending(): Promise<UndoReport | undefined> {
    return this.#inOrder(async (journal) => (await journal.pending(false))?.report);
  }

  /** The changes that the next undo would take back, as the turn made them. Empty if there are none. */
  diff(): Promise<string> {
    return this.#inOrder(async (journal) => (await journal.pending(true))?.diff ?? "");
  }

  /** Takes back the newest turn, if any, first ending one that is open here. Rejects while another agent's is open. */
  undo(): Promise<UndoReport | undefined> {
    return this.#inOrder(async (journal) => {
      await this.#end(journal);
      return journal.undo().catch((cause: unknown) => {
        if (cause instanceof TurnUnderWay) throw cause;
        throw new Error(`The undo stopped because ${describeError(cause)}. Run it again to finish.`, { cause });
      });
    });
  }

  async #begin(journal: Journal, label: string, signal?: AbortSignal): Promise<Coverage> {
    try {
      return { covered: true, skipped: await journal.begin(label, signal) };
    } catch (error) {
      signal?.throwIfAborted();
      const coverage = { covered: false, reason: describeError(error).replace(/\.$/, "") } as const;
      // Whatever stopped the checkpoint may stop this too; the caller has been told either way.
      await journal.markUncovered(label, coverage.reason).catch(() => {});
      return coverage;
    }
  }

  async #end(journal: Journal): Promise<TurnChanges | undefined> {
    this.#coverage = undefined;
    const turn = await journal.end().catch((cause: unknown) => {
      throw new Error(`The turn could not be recorded for undo, because ${describeError(cause)}.`, { cause });
    });
    return turn && { changed: turn.changes.map(nameOf), notCovered: turn.misses.map(noteOn) };
  }

  #inOrder<Value>(work: (journal: Journal) => Promise<Value>): Promise<Value> {
    const result = this.#queue.then(async () => {
      const { workspace, store, exclude = [] } = this.#options;
      // It brings hashing and compression, which a run that changes nothing never needs.
      const { Journal } = await import("./journal.ts");
      this.#journal ??= new Journal(workspace, resolve(store), exclude, this.#limits);
      return work(this.#journal);
    });
    this.#queue = result.catch(() => {});
    return result;
  }
}

function shortened(label: string): string {
  const line = label.trim().replace(/\s+/g, " ");
  return line.length > MAX_LABEL_CHARS ? `${line.slice(0, MAX_LABEL_CHARS - 3).toWellFormed()}...` : line;
}
