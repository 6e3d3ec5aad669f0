/** Runs a task for each item, a few at a time, taking in items that are added meanwhile. Stops early on abort. */
export async function inParallel<Item>(
  items: readonly Item[],
  signal: AbortSignal | undefined,
  task: (item: Item) => Promise<void>,
): Promise<void> {
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < items.length && !signal?.aborted) await task(items[next++] as Item);
  };
  while (next < items.length && !signal?.aborted) await Promise.all(Array.from({ length: 16 }, work));
}
