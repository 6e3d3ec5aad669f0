/**
 * Runs tasks in the order in which they were added, at most `concurrency` at a time. Unlike p-limit, it lets a waiting
 * task leave when its signal aborts.
 */
export class TaskQueue {
  readonly #waiting = new Set<() => void>();
  #freeSlots: number;

  constructor(concurrency: number = 1) {
    this.#freeSlots = concurrency;
  }

  /** Whether a new task would have to wait. */
  get busy(): boolean {
    return this.#freeSlots === 0;
  }

  /**
   * Settles as the task does. If the signal aborts first, the task never runs and this rejects at once. A task that has
   * started keeps its slot until it ends, whatever the signal does.
   */
  async add<Value>(task: () => Value | Promise<Value>, signal?: AbortSignal): Promise<Value> {
    signal?.throwIfAborted();
    await this.#takeSlot(signal);
    try {
      signal?.throwIfAborted();
      return await task();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#freeSlots++;
    }
  }

  #takeSlot(signal: AbortSignal | undefined): Promise<void> {
    if (!this.busy) {
      this.#freeSlots--;
      return Promise.resolve();
    }
    return new Promise((resolve, reject) => {
      const start = (): void => {
        this.#waiting.delete(start);
        signal?.removeEventListener("abort", leave);
        resolve();
      };
      const leave = (): void => {
        this.#waiting.delete(start);
        reject(signal?.reason);
      };
      this.#waiting.add(start);
      signal?.addEventListener("abort", leave, { once: true });
    });
  }
}
