export type LineEnd = "\n" | "\r\n";

/** How often `part` occurs in `text`, without overlaps. */
export function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

/** The 1-based number of the line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return occurrences(text.slice(0, offset), "\n") + 1;
}

export function countLines(text: string): number {
  return occurrences(text, "\n") + (text === "" || text.endsWith("\n") ? 0 : 1);
}

/** The line end that most of a text's lines have; undefined if it has none. */
export function usualLineEnd(text: string): LineEnd | undefined {
  const all = occurrences(text, "\n");
  if (all === 0) return undefined;
  return occurrences(text, "\r\n") * 2 > all ? "\r\n" : "\n";
}

export function withLineEnds(text: string, end: LineEnd | undefined): string {
  return end === undefined ? text : text.replace(/\r?\n/g, end);
}

/** The lines of a text, each with its line end. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
