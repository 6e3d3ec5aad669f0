/** The name that the user most likely meant, if one is close to what they typed. Case, `-` and `_` do not count. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const word = bare(typed).slice(0, 40);
  if (word.length <= 2) return undefined;
  const distanceTo = (name: string): number => (name !== word && name.startsWith(word) ? 1 : distance(name, word));
  return names
    .map((name) => ({ name, distance: distanceTo(bare(name)) }))
    .filter((candidate) => candidate.distance <= (word.length > 4 ? 2 : 1))
    .sort((a, b) => a.distance - b.distance)[0]?.name;
}

/** The Levenshtein distance. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (letter === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
