/** Makes the tasks that share a key take turns. */
export class WriteLocks {
  readonly #last = new Map<string, Promise<unknown>>();

  async hold<Value>(key: string, task: () => Promise<Value>): Promise<Value> {
    const turn = (this.#last.get(key) ?? Promise.resolve()).then(task, task);
    this.#last.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(key) === turn) this.#last.delete(key);
    }
  }
}
