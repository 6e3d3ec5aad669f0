const WIDTH = 16;

/** Runs a task for each item, a few at a time, taking in items that are added meanwhile. Stops early on abort. */
export function inParallel<Item>(
  items: readonly Item[],
  signal: AbortSignal | undefined,
  task: (item: Item) => Promise<void>,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let [next, running, failed] = [0, 0, false];
    const fail = (error: unknown): void => {
      failed = true;
      reject(error);
    };
    const fill = (): void => {
      while (running < WIDTH && next < items.length && !failed && !signal?.aborted) {
        running++;
        task(items[next++] as Item).then(() => {
          running--;
          fill();
        }, fail);
      }
      if (running === 0) resolve();
    };
    fill();
  });
}
