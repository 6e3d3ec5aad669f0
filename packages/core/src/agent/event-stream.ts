import { forwardAbort } from "../abort.ts";

/**
 * Makes an async iterable of the events that `work` emits. Leaving the loop early aborts the work and waits for it to
 * end.
 */
export async function* eventStream<Event>(
  work: (emit: (event: Event) => void, signal: AbortSignal) => Promise<void>,
  signal?: AbortSignal,
): AsyncGenerator<Event, void> {
  const stop = new AbortController();
  const unlink = forwardAbort(signal, stop);
  let waiting: Event[] = [];
  let wake = (): void => {};
  let ended = false;
  const emit = (event: Event): void => {
    waiting.push(event);
    wake();
  };
  const end = (): void => {
    ended = true;
    wake();
  };
  const running = work(emit, stop.signal);
  running.then(end, end);
  try {
    while (!ended || waiting.length > 0) {
      if (waiting.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      const batch = waiting;
      waiting = [];
      yield* batch;
    }
  } finally {
    if (!ended) stop.abort();
    unlink();
    await running;
  }
}
