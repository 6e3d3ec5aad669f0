import { untilAborted } from "@gaia/core";

/** Runs jobs one at a time. An aborted job's caller is let go at once; the next job waits until it has really ended. */
export class JobQueue {
  readonly #unfinished = new Set<AbortController>();
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const job = new AbortController();
    const stop = signal ? AbortSignal.any([signal, job.signal]) : job.signal;
    this.#unfinished.add(job);
    const done = this.#last.then(() => {
      stop.throwIfAborted();
      return work(stop);
    });
    this.#last = Promise.allSettled([done]).then(() => this.#unfinished.delete(job));
    return untilAborted(done, stop);
  }

  /** Runs `work` once every other job has been aborted and has ended. Nothing aborts it in turn. */
  drain(reason: Error, work: () => Promise<void>): Promise<void> {
    for (const job of this.#unfinished) job.abort(reason);
    const done = this.#last.then(work);
    this.#last = Promise.allSettled([done]);
    return done;
  }
}
