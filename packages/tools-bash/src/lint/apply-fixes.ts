import type { Comment, Place } from "./shellcheck-report.ts";

const UNQUOTED = 2086;
const READ_WITHOUT_R = 2162;
const UP_TO_READ = /^(?:\w+=(?:"[^"]*"|\$?'[^']*'|[^\s"'])*[ \t]+)*read(?=[\s;<&|)]|$)/;

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Applies the fixes that do not touch one another. The rest come up again when the result is checked. */
export function applyFixes(text: string, comments: readonly Comment[]): string {
  const offsetOf = offsetsIn(text);
  const fixes = comments.map((comment) => editsFor(comment, text, offsetOf)).filter((edits) => edits.length > 0);
  let result = "";
  let done: number | undefined;
  for (const edits of fixes.sort((a, b) => startOf(a) - startOf(b))) {
    if (done !== undefined && startOf(edits) <= done) continue;
    for (const edit of edits) {
      result += text.slice(done, edit.start) + edit.text;
      done = edit.end;
    }
  }
  return result + text.slice(done);
}

/** One finding's edits, in the order of the text. */
function editsFor(comment: Comment, text: string, offsetOf: (place: Place) => number): Edit[] {
  const at = offsetOf(comment);
  if (comment.code === READ_WITHOUT_R) {
    const length = UP_TO_READ.exec(text.slice(at))?.[0].length;
    return length === undefined ? [] : [{ start: at + length, end: at + length, text: " -r" }];
  }
  if (comment.code === UNQUOTED && isMeantToSplit(text, at)) return [];
  const edits = (comment.fix?.replacements ?? []).map(
    (each): Edit => ({
      start: offsetOf(each),
      end: offsetOf({ line: each.endLine, column: each.endColumn }),
      text: each.replacement,
    }),
  );
  return edits.sort((a, b) => a.start - b.start || a.end - b.end);
}

/** Whether the script fills a variable with options or a glob, which quotes would break. */
function isMeantToSplit(text: string, at: number): boolean {
  const name = /^\$\{?([a-z_]\w*)/i.exec(text.slice(at))?.[1];
  if (name === undefined) return false;
  const values = text.matchAll(new RegExp(`\\b${name}\\+?=(?:"([^"]*)"|'([^']*)'|([^\\s;]*))`, "g"));
  return [...values].some((match) => {
    const literal = (match[1] ?? match[2] ?? match[3] ?? "").replace(/\$\{[^}]*\}?|(\$\(|`).*/gs, "x");
    return /(^|\s)--?\w|\*/.test(literal);
  });
}

function startOf(edits: readonly Edit[]): number {
  return edits[0]?.start ?? 0;
}

function offsetsIn(text: string): (place: Place) => number {
  const lines = text.split("\n");
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  return ({ line, column }) =>
    (starts[line - 1] ?? text.length) + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
}
