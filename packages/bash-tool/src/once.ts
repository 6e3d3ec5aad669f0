/** Makes a value on first use and shares it. A failure is not kept, so the next use tries again. */
export function once<Value>(make: () => Value | PromiseLike<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= Promise.resolve()
      .then(make)
      .catch((error: unknown) => {
        made = undefined;
        throw error;
      });
    return made;
  };
}
