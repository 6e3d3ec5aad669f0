import type { Cursor, Reading } from "../dialects/cursor.ts";
import { DIALECTS, TAGGED_DIALECTS } from "../dialects/table.ts";

const THOUGHTS = DIALECTS.flatMap(({ thought }) => thought ?? []);
/** What is left of a thought that was opened in the prompt, and what opens the answer. */
const LEFTOVERS = [
  ...TAGGED_DIALECTS.map(({ thought }) => thought.close),
  ...DIALECTS.flatMap(({ answerOpeners = [] }) => answerOpeners),
];

/** Parts a reply's opening thoughts from its text. Later markers are left alone: they may be a file's content. */
export function* splitThoughts(
  cursor: Cursor,
  emit: (type: "text" | "reasoning", text: string) => void,
): Reading<void> {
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

/** Passes a Gemma thought that follows some text, or a line that closes a thought which the prompt opened. */
export function* passLateThought(cursor: Cursor, beginsLine: boolean, emit: (text: string) => void): Reading<boolean> {
  if (beginsLine && (yield* cursor.take("</think>"))) return true;
  if (!(yield* cursor.take("<|channel>thought\n"))) return false;
  yield* cursor.passTo(["<channel|>"], emit);
  return true;
}
