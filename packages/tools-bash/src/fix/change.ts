import type { Edit } from "../lint/lines.ts";
import type { ShellCheckComment } from "../lint/shellcheck-report.ts";
import type { Script } from "./script/script.ts";
import type { Values } from "./script/values.ts";

/** A ShellCheck finding, with its position as an offset in the text. */
export interface Finding extends ShellCheckComment {
  offset: number;
}

/** What to do about one finding. */
export interface Fix {
  edits: Edit[];
  /** How the script behaves differently afterwards, if that is the purpose of the fix. */
  effect?: string;
}

export interface RuleInput {
  finding: Finding;
  script: Script;
  values: Values;
  /** ShellCheck's own fix, if it has one. */
  suggested: Edit[];
  /** Whether the script runs under bash now and is being ported to sh. */
  porting: boolean;
}

/** Returns a fix, or the reason why the finding must be left. If it returns undefined, the model gets the finding. */
export type Rule = (input: RuleInput) => Fix | string | undefined;

export function replace({ pos, end }: { pos: number; end: number }, text: string): Edit {
  return { pos, end, text };
}

export function insert(pos: number, text: string): Edit {
  return { pos, end: pos, text };
}

export function surround({ pos, end }: { pos: number; end: number }, before: string, after: string): Edit[] {
  return [insert(pos, before), insert(end, after)];
}

export function fixWith(...edits: Edit[]): Fix {
  return { edits };
}

/** Edits at the same place are applied in the order given. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let [result, done] = ["", 0];
  for (const edit of inOrder(edits)) {
    result += text.slice(done, edit.pos) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** Maps an offset in the edited text back to the old text. An offset inside new text maps to the start of its edit. */
export function offsetBefore(edits: readonly Edit[], offset: number): number {
  let shift = 0;
  for (const { pos, end, text } of inOrder(edits)) {
    if (offset < pos + shift) break;
    if (offset < pos + shift + text.length) return pos;
    shift += text.length - (end - pos);
  }
  return offset - shift;
}

export function touches(a: Edit, b: Edit): boolean {
  return a.pos <= b.end && b.pos <= a.end;
}

function inOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.pos - b.pos || a.end - b.end);
}

/** Maps an offset in the old text to the edited text. An offset inside replaced text maps to the start of its edit. */
export function offsetAfter(edits: readonly Edit[], offset: number): number {
  const start = edits.find(({ pos, end }) => pos <= offset && offset < end)?.pos ?? offset;
  const earlier = edits.filter(({ end }) => end <= start);
  return earlier.reduce((moved, { pos, end, text }) => moved + text.length - (end - pos), start);
}
