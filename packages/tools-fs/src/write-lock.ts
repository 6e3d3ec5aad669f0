/** Process-wide, as the files are: two conversations must take turns at one, whoever made their tools. */
const lastTurns = new Map<string, Promise<unknown>>();

/** Makes the tasks that share a key take turns. */
export async function withWriteLock<Value>(key: string, task: () => Promise<Value>): Promise<Value> {
  const turn = (lastTurns.get(key) ?? Promise.resolve()).then(task, task);
  lastTurns.set(key, turn);
  try {
    return await turn;
  } finally {
    if (lastTurns.get(key) === turn) lastTurns.delete(key);
  }
}
