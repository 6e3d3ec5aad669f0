import { ModelError, TaskQueue, untilAborted } from "@gaia/core";

const TICKS = 20;

export interface QueuedJob {
  signal: AbortSignal;
  /**
   * Says that the job must show progress again within `limitMs`. `silence` starts the error message: "It wrote
   * nothing".
   */
  expect(limitMs: number, silence: string): void;
}

/**
 * Runs jobs one at a time. An aborted job rejects at once, but the next job waits until it has really ended. A call
 * into the engine cannot be interrupted, so while a job is overdue, every other one fails instead of waiting.
 */
export class JobQueue {
  readonly #unfinished = new Set<AbortController>();
  readonly #queue = new TaskQueue();
  #overdue = new AbortController();

  async run<Result>(signal: AbortSignal | undefined, work: (job: QueuedJob) => Promise<Result>): Promise<Result> {
    this.#overdue.signal.throwIfAborted();
    const job = new AbortController();
    const stop = signal ? AbortSignal.any([signal, job.signal]) : job.signal;
    this.#unfinished.add(job);
    const done = this.#queue.add(() => this.#watched(stop, work), stop).finally(() => this.#unfinished.delete(job));
    return untilAborted(done, stop);
  }

  /** Runs `work` once every other job has been aborted and has ended, but does not wait for an overdue one. */
  async drain(reason: Error, work: () => Promise<void>): Promise<void> {
    this.#abortAll(reason);
    const done = this.#queue.add(work);
    const { signal } = this.#overdue;
    await untilAborted(done, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }

  async #watched<Result>(signal: AbortSignal, work: (job: QueuedJob) => Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    let ended = false;
    const expect: QueuedJob["expect"] = (limitMs, silence) => {
      // The engine reports from another thread, so a report can come after the end.
      if (ended) return;
      clearInterval(timer);
      let left = TICKS;
      // Counted in ticks, so that time for which this process was suspended is not held against the engine.
      timer = setInterval(() => {
        if (--left !== 0) return;
        const advice = "Free some memory or choose a smaller model. If it is only slow, raise GAIA_STALL_TIMEOUT.";
        const message = `${silence} for ${Number((limitMs / 1000).toFixed(1))} s, so it was given up. ${advice}`;
        this.#overdue.abort(new ModelError("stalled", message));
        this.#abortAll(this.#overdue.signal.reason);
        clearInterval(timer);
      }, limitMs / TICKS);
    };
    try {
      return await work({ signal, expect });
    } finally {
      ended = true;
      clearInterval(timer);
      if (this.#overdue.signal.aborted) this.#overdue = new AbortController();
    }
  }

  #abortAll(reason: Error): void {
    for (const job of this.#unfinished) job.abort(reason);
  }
}
