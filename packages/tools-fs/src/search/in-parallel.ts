import type { Workspace } from "@gaia/core";

const WIDTH = 16;

/** How many tasks to run at once. On a remote machine all do, so that their requests share one round trip. */
export function widthForBatches({ target }: Workspace): number {
  return target === undefined ? WIDTH : Infinity;
}

/** Runs a task for each item, a few at a time, taking in items that are added meanwhile. Stops early on abort. */
export function inParallel<Item>(
  items: readonly Item[],
  signal: AbortSignal | undefined,
  task: (item: Item) => Promise<void>,
  width: number = WIDTH,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let [next, running, failed] = [0, 0, false];
    const fail = (error: unknown): void => {
      failed = true;
      reject(error);
    };
    const fill = (): void => {
      while (running < width && next < items.length && !failed && !signal?.aborted) {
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
