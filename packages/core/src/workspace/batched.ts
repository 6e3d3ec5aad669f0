/** Turns a call for many items into one for each. The calls of one turn of the event loop share a batch. */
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
