/** Gives the next number from 0 up to, but not including, the limit. */
export type Below = (limit: number) => number;

/** Lines from a fixed sequence of random numbers, so that every run asks about the same data. */
export function lines(count: number, line: (below: Below, index: number) => string): string {
  let state = count;
  const below: Below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return Array.from({ length: count }, (_, index) => `${line(below, index)}\n`).join("");
}

/** One of the choices. Give one twice to make it more likely. */
export function pick<Choice>(below: Below, choices: readonly Choice[]): Choice {
  return choices[below(choices.length)] as Choice;
}

/** The time of day, so many seconds after midnight. */
export function clock(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(11, 19);
}
