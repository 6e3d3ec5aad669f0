import { TaskQueue } from "@gaia/core";
import { type Entries, sameState } from "./entry.ts";
import type { PathChange } from "./turn.ts";

/**
 * How long a batch may go on after its first task: longer where a scan is slow, and so more worth sharing. This limits
 * how long other processes wait for the lock, and how old a shared scan can be.
 */
const BATCH_TIME = { timesFirstTask: 4, minMs: 1000, maxMs: 5000 };

/** A scan that the rest of a batch may use in place of its own. */
export interface SharedScan {
  base: string;
  entries: Entries;
  /** A scan after a call ignores the limits, so it cannot serve as the scan before another. */
  withinLimits: boolean;
}

interface Batch {
  /** The unfinished tasks that were already waiting when the lock was taken. */
  tasks: Set<symbol>;
  unlock(): void;
  deadline?: number;
  scan?: SharedScan;
}

/**
 * Runs this process's tasks on one store in order, under the store's lock. Tasks that wait together form a batch, which
 * takes the lock once and shares one scan. That is sound because the scan begins after each of them was requested: it
 * has all the changes of a call that has finished, and none of a call that has yet to start.
 */
export class BatchLock {
  readonly #lock: (signal?: AbortSignal) => Promise<() => void>;
  readonly #queue = new TaskQueue();
  readonly #waiting = new Set<symbol>();
  #batch: Batch | undefined;

  /** `lock` takes the lock that keeps other processes out, and returns the function that releases it. */
  constructor(lock: (signal?: AbortSignal) => Promise<() => void>) {
    this.#lock = lock;
  }

  async run<Value>(work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const task = Symbol();
    this.#waiting.add(task);
    const runInBatch = async (): Promise<Value> => {
      this.#batch ??= { unlock: await this.#lock(signal), tasks: new Set(this.#waiting) };
      const batch = this.#batch;
      const startedAt = performance.now();
      try {
        return await work();
      } catch (error) {
        this.forgetScan();
        throw error;
      } finally {
        batch.deadline ??= deadlineAfter(startedAt);
        this.#remove(task);
        if (!batch.scan || performance.now() > batch.deadline) this.#endBatch();
      }
    };
    // A task whose signal aborts while it waits never runs, and must not keep the batch open.
    return this.#queue.add(runInBatch, signal).finally(() => this.#remove(task));
  }

  /** The latest scan of this batch, if it is of that folder. */
  sharedScan(base: string): SharedScan | undefined {
    return this.#batch?.scan?.base === base ? this.#batch.scan : undefined;
  }

  shareScan(scan: SharedScan): void {
    if (this.#batch) this.#batch.scan = scan;
  }

  /** Call this when undo itself has changed files, which makes the shared scan out of date. */
  forgetScan(): void {
    if (this.#batch) this.#batch.scan = undefined;
  }

  /** A scan that is older than a recorded change would make the next call seem to have reversed that change. */
  forgetScanUnlessItShows(changes: readonly Pick<PathChange, "path" | "after">[]): void {
    const entries = this.#batch?.scan?.entries;
    if (entries && !changes.every(({ path, after }) => sameState(entries.get(path), after))) this.forgetScan();
  }

  #remove(task: symbol): void {
    this.#waiting.delete(task);
    if (this.#batch?.tasks.delete(task) && this.#batch.tasks.size === 0) this.#endBatch();
  }

  #endBatch(): void {
    const batch = this.#batch;
    this.#batch = undefined;
    batch?.unlock();
  }
}

function deadlineAfter(firstTaskStartedAt: number): number {
  const { timesFirstTask, minMs, maxMs } = BATCH_TIME;
  const now = performance.now();
  return now + Math.min(maxMs, Math.max(minMs, timesFirstTask * (now - firstTaskStartedAt)));
}
