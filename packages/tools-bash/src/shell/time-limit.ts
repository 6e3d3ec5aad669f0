/** Node's timers fire at once beyond this. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** A command's time limit, whose clock can be stopped while the command waits for the user. */
export class TimeLimit {
  readonly #expire: () => void;
  #leftMs: number;
  #running: { timer: NodeJS.Timeout; since: number } | undefined;

  constructor(limitMs: number, expire: () => void) {
    this.#leftMs = limitMs;
    this.#expire = expire;
  }

  start(): void {
    if (this.#running || this.#leftMs === Infinity) return;
    const timer = setTimeout(this.#expire, Math.min(Math.max(1, this.#leftMs), MAX_TIMER_MS));
    this.#running = { timer, since: performance.now() };
  }

  pause(): void {
    if (!this.#running) return;
    clearTimeout(this.#running.timer);
    this.#leftMs -= performance.now() - this.#running.since;
    this.#running = undefined;
  }

  /** Stops the clock for good. */
  lift(): void {
    this.pause();
    this.#leftMs = Infinity;
  }
}
