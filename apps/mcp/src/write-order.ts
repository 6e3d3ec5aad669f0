import { AsyncLocalStorage } from "node:async_hooks";

/** Calls run side by side, but one that was sent after a file's write should find it written. */
export class WriteOrder {
  readonly #current = new AsyncLocalStorage<() => void>();
  #written: Promise<unknown> = Promise.resolve();
  #finished: Promise<unknown> = Promise.resolve();

  /** Runs a call once the earlier writes are on disk. It does not wait for the last one's lint, which can take seconds. */
  afterWrites<Value>(call: () => Promise<Value>): Promise<Value> {
    return this.#written.then(call);
  }

  /** Runs a write once the earlier ones have finished, so that each lint is of its own text. */
  write<Value>(call: () => Promise<Value>): Promise<Value> {
    let written = (): void => {};
    this.#written = new Promise<void>((resolve) => {
      written = resolve;
    });
    const result = this.#finished.then(() => this.#current.run(written, call));
    const finish = (): void => {
      written();
      // On Node 20 an enabled store slows every promise in the process.
      this.#current.disable();
    };
    this.#finished = result.then(finish, finish);
    return result;
  }

  /** Said from within a call: its file is on disk. */
  written(): void {
    this.#current.getStore()?.();
  }
}
