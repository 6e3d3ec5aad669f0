/**
 * Wraps a batch function so that it can be called with one item. Calls made in the same tick of the event loop share a
 * batch.
 */
export function batched<Item, Value>(many: (items: Item[]) => Promise<Value[]>): (item: Item) => Promise<Value> {
  let pending: { items: Item[]; values: Promise<Value[]> } | undefined;
  return async (item) => {
    if (!pending) {
      const items: Item[] = [];
      const values = new Promise(setImmediate).then(() => {
        pending = undefined;
        return many(items);
      });
      pending = { items, values };
    }
    const index = pending.items.push(item) - 1;
    return (await pending.values)[index] as Value;
  };
}
