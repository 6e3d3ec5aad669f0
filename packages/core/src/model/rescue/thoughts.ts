import type { Cursor, Parser } from "../dialects/cursor.ts";
import { GEMMA } from "../dialects/gemma.ts";
import { HERMES } from "../dialects/hermes.ts";
import { DIALECTS } from "../dialects/table.ts";

const THOUGHTS = DIALECTS.flatMap(({ thought }) => thought ?? []);
/** What is left of a Gemma thought that was opened in the prompt, and what opens an answer. */
const LEFTOVERS = [GEMMA.thought.close, ...DIALECTS.flatMap(({ answerOpeners = [] }) => answerOpeners)];
/**
 * Text after which a marker is only being mentioned: an unfinished sentence, or an opening quote, bracket or pattern.
 */
const MENTION_FOLLOWS = /[\w,:] +$|(^|[\s=(])["'*]+$|[([/|]$/;

/**
 * Splits the reasoning at the start of a reply from its text. Later markers are left alone, as they may be a file's
 * content.
 */
export function* splitThoughts(cursor: Cursor, emit: (type: "text" | "reasoning", text: string) => void): Parser<void> {
  for (;;) {
    const start = cursor.position;
    yield* cursor.spaces();
    const marker = yield* cursor.take(...THOUGHTS.map(({ open }) => open), ...LEFTOVERS);
    if (marker === undefined) {
      cursor.position = start;
      break;
    }
    yield* cursor.spaces();
    const closer = THOUGHTS.find(({ open }) => open === marker)?.close;
    if (closer) yield* cursor.passTo([closer], (character) => emit("reasoning", character));
    yield* cursor.takeWhile(/[\r\n]/);
  }
  while ((yield* cursor.peek()) !== "") {
    emit("text", cursor.text.slice(cursor.position));
    cursor.position = cursor.text.length;
  }
}

/** Passes a whole thought that follows some text. Gemma's marker needs no line of its own, since prose never has it. */
export function* passLateThought(cursor: Cursor, beginsLine: boolean, emit: (text: string) => void): Parser<boolean> {
  for (const { thought } of beginsLine ? [GEMMA, HERMES] : [GEMMA]) {
    if (!(yield* cursor.take(`${thought.open}\n`))) continue;
    yield* cursor.passTo([thought.close], emit);
    return true;
  }
  return false;
}

/** Passes a `</think>` that closes a thought which the reply never opened, but not one that is being talked about. */
export function* passLoneClose(cursor: Cursor): Parser<boolean> {
  const { open, close } = HERMES.thought;
  if (!(yield* cursor.sees(close))) return false;
  const before = cursor.since(0);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  if (line.includes(open) || MENTION_FOLLOWS.test(line)) return false;
  yield* cursor.take(close);
  return true;
}
