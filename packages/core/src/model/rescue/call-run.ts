import type { Parser } from "../dialects/cursor.ts";
import type { CallSource, WrittenCall } from "../dialects/dialect.ts";
import { readJsonCalls } from "../dialects/json-call.ts";
import { CALL_CLOSERS, CALL_OPENERS, DIALECTS, TURN_ENDS } from "../dialects/table.ts";

/** Calls that follow one another. */
export interface CallRun {
  calls: WrittenCall[];
  /** Whether it starts with syntax that only calls have. Plain JSON and code fences are unmarked. */
  marked: boolean;
}

/** Reads as many calls as stand here, in any form. */
export function* readCallRun(source: CallSource, allowUnmarked: boolean): Parser<CallRun | undefined> {
  const { cursor } = source;
  const first = yield* cursor.attempt(readMarked(source));
  const calls = first ?? (allowUnmarked ? yield* cursor.attempt(readUnmarked(source)) : undefined);
  if (!calls) return undefined;
  for (;;) {
    const more = yield* cursor.attempt(readNext(source, first === undefined));
    if (!more) return { calls, marked: first !== undefined };
    calls.push(...more);
  }
}

function* readNext(source: CallSource, allowUnmarked: boolean): Parser<WrittenCall[] | undefined> {
  const { cursor } = source;
  yield* cursor.takeWhile(/[\s;,]/);
  if (yield* cursor.take(...CALL_CLOSERS, ...TURN_ENDS)) return [];
  const marked = yield* cursor.attempt(readMarked(source));
  return marked ?? (allowUnmarked ? yield* readUnmarked(source) : undefined);
}

function* readMarked(source: CallSource): Parser<WrittenCall[] | undefined> {
  const { cursor } = source;
  const start = cursor.position;
  const opened = (yield* cursor.take(...CALL_OPENERS)) !== undefined;
  if (opened) yield* cursor.spaces();
  let calls: WrittenCall[] | undefined;
  for (const dialect of DIALECTS) calls ??= yield* cursor.attempt(dialect.readCalls(source, opened));
  if (!calls) {
    if (opened && (yield* cursor.take(...CALL_CLOSERS))) return [{ name: "" }];
    // A reply may be cut off before the marker is followed by anything that tells its form.
    yield* cursor.takeWhile(/[\w<]/, opened ? 9 : 0);
    return opened && (yield* cursor.peek()) === "" ? [{ name: "" }] : undefined;
  }
  if (calls.some((each) => !each.args)) {
    // A stray quote may have carried the reader past the end of the call. If no closing marker follows, the rest of the
    // reply belongs to the call.
    cursor.position = start;
    yield* cursor.passTo(CALL_CLOSERS);
  }
  return calls;
}

function* readUnmarked(source: CallSource): Parser<WrittenCall[] | undefined> {
  const { cursor } = source;
  if (!(yield* cursor.take("```"))) return yield* readJsonCalls(source, false);
  yield* cursor.take("json", "xml", "tool_call", "tool_code");
  yield* cursor.spaces();
  if ((yield* cursor.peek()) === "`") return undefined;
  const run = yield* readCallRun(source, true);
  if (!run) return undefined;
  yield* cursor.spaces();
  return (yield* cursor.take("```")) || (yield* cursor.peek()) === "" ? run.calls : undefined;
}
