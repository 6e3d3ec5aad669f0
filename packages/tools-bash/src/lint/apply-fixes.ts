import { type Edit, Lines } from "./lines.ts";
import type { ShellCheckComment } from "./shellcheck-report.ts";

const UNQUOTED = 2086;
const READ_WITHOUT_R = 2162;
const UP_TO_READ = /^(?:\w+=(?:"[^"]*"|\$?'[^']*'|[^\s"'])*[ \t]+)*read(?=[\s;<&|)]|$)/;

/** Applies the fixes that do not touch one another. The rest come up again when the result is checked. */
export function applyFixes(text: string, comments: readonly ShellCheckComment[]): string {
  const lines = new Lines(text);
  const fixes = comments.map((comment) => editsFor(comment, text, lines)).filter((edits) => edits.length > 0);
  let result = "";
  let done: number | undefined;
  for (const edits of fixes.sort((a, b) => startOf(a) - startOf(b))) {
    if (done !== undefined && startOf(edits) <= done) continue;
    for (const edit of edits) {
      result += text.slice(done, edit.pos) + edit.text;
      done = edit.end;
    }
  }
  return result + text.slice(done);
}

/** One finding's edits, in the order of the text. */
function editsFor(comment: ShellCheckComment, text: string, lines: Lines): Edit[] {
  const at = lines.offsetOf(comment);
  if (comment.code === READ_WITHOUT_R) {
    const length = UP_TO_READ.exec(text.slice(at))?.[0].length;
    return length === undefined ? [] : [{ pos: at + length, end: at + length, text: " -r" }];
  }
  if (comment.code === UNQUOTED && isMeantToSplit(text, at)) return [];
  return lines.suggested(comment).sort((a, b) => a.pos - b.pos || a.end - b.end);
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
  return edits[0]?.pos ?? 0;
}
