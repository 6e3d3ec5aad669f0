import { AsyncLocalStorage } from "node:async_hooks";
import { TaskQueue } from "@gaia/core";

/** Calls run concurrently, but a call that was sent after a write must find the file written. */
export class WriteOrder {
  readonly #current = new AsyncLocalStorage<() => void>();
  readonly #writes = new TaskQueue();
  #written: Promise<unknown> = Promise.resolve();

  /**
   * Runs a call once the earlier writes are on disk. It does not wait for the last one's lint, which can take seconds.
   */
  afterWrites<Value>(call: () => Promise<Value>): Promise<Value> {
    return this.#written.then(call);
  }

  /** Runs a write once the earlier ones have finished, so that no later write changes a file while it is linted. */
  write<Value>(call: () => Promise<Value>): Promise<Value> {
    let written = (): void => {};
    this.#written = new Promise<void>((resolve) => {
      written = resolve;
    });
    return this.#writes.add(async () => {
      try {
        return await this.#current.run(written, call);
      } finally {
        written();
        // On Node 20 an enabled store slows every promise in the process.
        this.#current.disable();
      }
    });
  }

  /** A write calls this once its file is on disk, which lets the calls that wait for it start. */
  written(): void {
    this.#current.getStore()?.();
  }
}
