import { untilAborted } from "@gaia/core";

/** Node's timers fire at once beyond this. */
const MAX_TIMER_MS = 2 ** 31 - 1;
/** How long a sandbox has, after the time is up, to end its work and hand over what it has. */
const GRACE_MS = 5000;

export interface Limits {
  /** The caller's own signal. */
  signal?: AbortSignal;
  /** 0 means no limit. */
  timeoutMs: number;
}

/** After a timeout, `value` is there only if the work ended in good order. */
export type Outcome<Value> = { timedOut: false; value: Value } | { timedOut: true; value?: Value };

/** Runs work that may or may not heed its signal. Rejects with the caller's reason as soon as the caller aborts. */
export async function withDeadline<Value>(
  { signal, timeoutMs }: Limits,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Outcome<Value>> {
  signal?.throwIfAborted();
  const stop = new AbortController();
  let abandon: (outcome: Outcome<Value> | Promise<never>) => void;
  const abandoned = new Promise<Outcome<Value>>((resolve) => {
    abandon = resolve;
  });
  const end = timeoutMs > 0 ? Date.now() + timeoutMs : Number.POSITIVE_INFINITY;
  let timedOut = false;
  let timer: NodeJS.Timeout | undefined;

  const expire = (): void => {
    timedOut = true;
    timer = setTimeout(() => abandon({ timedOut: true }), GRACE_MS);
    stop.abort(new DOMException(`Timed out after ${timeoutMs} ms`, "TimeoutError"));
  };
  const cancel = (): void => {
    abandon(Promise.reject(signal?.reason));
    stop.abort(signal?.reason);
  };
  // A busy loop in just-bash starves every timer, but it polls `aborted`, so this getter checks the clock itself. It
  // can do no more: while a script runs, just-bash forbids timers and `performance`.
  Object.defineProperty(stop.signal, "aborted", {
    get(): boolean {
      timedOut ||= Date.now() >= end;
      return timedOut || Reflect.get(AbortSignal.prototype, "aborted", stop.signal);
    },
  });
  const finish = async (): Promise<Outcome<Value>> => {
    try {
      const value = await work(stop.signal);
      signal?.throwIfAborted();
      return { timedOut, value };
    } catch (error) {
      if (timedOut && !signal?.aborted) return { timedOut };
      throw error;
    }
  };

  if (timeoutMs > 0 && timeoutMs <= MAX_TIMER_MS) timer = setTimeout(expire, timeoutMs);
  signal?.addEventListener("abort", cancel, { once: true });
  try {
    return await Promise.race([abandoned, finish()]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

/** As `withDeadline`, for work with no partial result: a timeout is an error that names `what`. */
export async function inTime<Value>(
  limits: Limits,
  what: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const outcome = await withDeadline(limits, work);
  if ("value" in outcome) return outcome.value as Value;
  throw new Error(`${what} did not finish within ${limits.timeoutMs} ms.`);
}

/** As `untilAborted`, for work that must not start if the signal has aborted already. */
export async function unlessAborted<Value>(
  signal: AbortSignal | undefined,
  work: () => Value,
): Promise<Awaited<Value>> {
  signal?.throwIfAborted();
  const outcome = Promise.resolve(work());
  return await (signal ? untilAborted(outcome, signal) : outcome);
}
