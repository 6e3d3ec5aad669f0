import { ModelError } from "@gaia/core";

const TICKS = 20;

/** Aborts its signal with a `stalled` error when what is waited for does not come. */
export class StallWatch {
  readonly #stalled = new AbortController();
  readonly #timeoutMs: number;
  #timer: NodeJS.Timeout | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  get signal(): AbortSignal {
    return this.#stalled.signal;
  }

  /** Starts the wait afresh, for so many `timeouts`. `silence` starts the error: "The model sent nothing". */
  expect(timeouts: number, silence: string): void {
    this.stop();
    const limitMs = timeouts * this.#timeoutMs;
    let left = TICKS;
    // Counted in ticks, so that time for which this process was suspended is not held against the server.
    this.#timer = setInterval(
      () => {
        if (--left > 0) return;
        this.stop();
        const advice = "Check the server's log and try again. If it is only slow, raise GAIA_STALL_TIMEOUT.";
        const message = `${silence} for ${Number((limitMs / 1000).toFixed(1))} s, so it was given up. ${advice}`;
        this.#stalled.abort(new ModelError("stalled", message));
      },
      Math.min(limitMs / TICKS, 2 ** 31 - 1),
    );
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
