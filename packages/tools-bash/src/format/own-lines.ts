/** `sed`, `head`, `tail` or `awk` on the script's own file, with the arguments in between. */
const READS_ITSELF = /\b(?:sed|head|tail|awk)\s([^\n|]*?)["<\s]\$\{?(?:0|BASH_SOURCE)\b/g;

/**
 * Many scripts print their help by line number, as with `sed -n 2,9p "$0"`. Returns a reason if that help would change.
 */
export function movesOwnLines(before: string, after: string): string | undefined {
  const numbers = [...before.matchAll(READS_ITSELF)].flatMap(
    ([, options = ""]) => options.match(/(?<![\\$\d])\d+/g) ?? [],
  );
  const last = Math.max(0, ...numbers.map(Number));
  const comments = (text: string): string =>
    text
      .split("\n", last)
      .map((line) => /^\s*(#(?!!).*)/.exec(line)?.[1]?.trimEnd() ?? "")
      .join("\n")
      .trimEnd();
  return comments(before) === comments(after)
    ? undefined
    : "the script reads lines of its own file by their numbers, which would change";
}
