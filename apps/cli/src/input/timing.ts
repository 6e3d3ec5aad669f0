/** A user who is in the middle of a line must pause for this long before their keys can answer a question. */
export const TYPING_PAUSE_MS = 1000;

/**
 * Like `setTimeout`, but input that arrived while the process was busy is read first. Node runs timers before it reads
 * input, so a plain timer would see a pause where there was none. Returns a function that cancels the call.
 */
export function setTimeoutAfterInput(callback: () => void, milliseconds: number): () => void {
  let immediate: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    immediate = setImmediate(callback);
  }, milliseconds);
  return () => {
    clearTimeout(timer);
    clearImmediate(immediate);
  };
}
