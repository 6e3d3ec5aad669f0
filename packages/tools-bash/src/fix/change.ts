import type { Comment } from "../lint/shellcheck-report.ts";
import type { Script } from "./script/script.ts";
import type { Values } from "./script/values.ts";

/** Replaces the text from `pos` up to `end`. */
export interface Edit {
  pos: number;
  end: number;
  text: string;
}

/** A finding, with its place as an offset in the text. */
export interface Finding extends Comment {
  offset: number;
}

/** What to do about one finding. */
export interface Fix {
  edits: Edit[];
  /** How the script acts differently afterwards, where that is the point of the fix. */
  effect?: string;
}

export interface RuleInput {
  finding: Finding;
  script: Script;
  values: Values;
  /** ShellCheck's own fix, if it has one. */
  suggested: Edit[];
  /** The script runs under bash today, and is being ported to sh. */
  porting: boolean;
}

/** Gives a fix, or the reason why the finding must be left. Undefined passes the finding on to the model. */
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

/** Where an offset of the edited text was before. One inside new text maps to the start of what that replaced. */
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

/** Where an offset is after the edits. One inside replaced text maps to the start of what replaces it. */
export function offsetAfter(edits: readonly Edit[], offset: number): number {
  const start = edits.find(({ pos, end }) => pos <= offset && offset < end)?.pos ?? offset;
  const earlier = edits.filter(({ end }) => end <= start);
  return earlier.reduce((moved, { pos, end, text }) => moved + text.length - (end - pos), start);
}
