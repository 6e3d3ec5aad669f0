/** Lets tasks run one at a time, in the order in which they came. */
export class TaskQueue {
  #last: Promise<unknown> = Promise.resolve();
  #unfinished = 0;

  /** Whether a new task would have to wait. */
  get busy(): boolean {
    return this.#unfinished > 0;
  }

  /** A task whose signal aborts while it waits is rejected at once, and never runs. */
  add<Value>(task: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal?.reason);
      if (signal?.aborted) return leave();
      signal?.addEventListener("abort", leave, { once: true });
      this.#unfinished++;
      this.#last = this.#last.then(async () => {
        signal?.removeEventListener("abort", leave);
        if (!signal?.aborted) await task().then(resolve, reject);
        this.#unfinished--;
      });
    });
  }
}
