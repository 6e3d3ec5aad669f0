import type { Reading } from "./cursor.ts";
import { readGemmaCall } from "./gemma-call.ts";
import { readJsonArguments, readJsonCall } from "./json-call.ts";
import type { CallSource, Leak } from "./leak.ts";
import { readXmlCall } from "./xml-call.ts";

const OPENERS = ["<|tool_call>", "<tool_call>", "<|python_tag|>", "[TOOL_CALLS]"];
const CLOSERS = ["<tool_call|>", "</tool_call>", "</function>", "<|call|>", "<|eom_id|>"];
/** Tokens that end a turn, which some backends print. */
export const TURN_ENDS: readonly string[] = [
  "<turn|>",
  "<|im_end|>",
  "<|eot_id|>",
  "<|return|>",
  "<end_of_turn>",
  "<|tool_response>",
];

/** Calls that follow one another. */
export interface CallRun {
  leaks: Leak[];
  /** Whether it starts with syntax that only calls have. Plain JSON and code fences are unmarked. */
  marked: boolean;
}

/** Reads as many calls as stand here, in any form. */
export function* readCallRun(source: CallSource, allowUnmarked: boolean): Reading<CallRun | undefined> {
  const { cursor } = source;
  const first = yield* cursor.attempt(readMarked(source));
  const leaks = first ?? (allowUnmarked ? yield* cursor.attempt(readUnmarked(source)) : undefined);
  if (!leaks) return undefined;
  for (;;) {
    const more = yield* cursor.attempt(readNext(source, first === undefined));
    if (!more) return { leaks, marked: first !== undefined };
    leaks.push(...more);
  }
}

function* readNext(source: CallSource, allowUnmarked: boolean): Reading<Leak[] | undefined> {
  const { cursor } = source;
  yield* cursor.takeWhile(/[\s;,]/);
  if (yield* cursor.take(...CLOSERS, ...TURN_ENDS)) return [];
  const marked = yield* cursor.attempt(readMarked(source));
  return marked ?? (allowUnmarked ? yield* readUnmarked(source) : undefined);
}

function* readMarked(source: CallSource): Reading<Leak[] | undefined> {
  const { cursor } = source;
  const start = cursor.position;
  const opened = (yield* cursor.take(...OPENERS)) !== undefined;
  if (opened) yield* cursor.spaces();
  const leak =
    (yield* cursor.attempt(readGemmaCall(source, opened))) ??
    (yield* cursor.attempt(readXmlCall(source))) ??
    (yield* cursor.attempt(readHarmonyCall(source)));
  const leaks = leak ? [leak] : opened ? yield* cursor.attempt(readJsonCalls(source, true)) : undefined;
  if (!leaks) {
    if (opened && (yield* cursor.take(...CLOSERS))) return [{ name: "" }];
    // A reply may be cut off before the marker is followed by anything that tells its form.
    yield* cursor.takeWhile(/[\w<]/, opened ? 9 : 0);
    return opened && (yield* cursor.peek()) === "" ? [{ name: "" }] : undefined;
  }
  if (leaks.some((each) => !each.args)) {
    // A stray quote may have carried the reader past the end of the call. With no closer, the rest is all call.
    cursor.position = start;
    yield* cursor.passTo(CLOSERS);
  }
  return leaks;
}

/** gpt-oss names the recipient before or after the channel: `to=functions.name<|channel|>…<|message|>{…}`. */
function* readHarmonyCall(source: CallSource): Reading<Leak | undefined> {
  const { cursor } = source;
  const markers = ["<|start|>assistant", "<|channel|>commentary", "<|channel|>analysis"];
  while (yield* cursor.take(...markers)) yield* cursor.spaces();
  if (!(yield* cursor.take("to=functions."))) return undefined;
  const name = yield* cursor.takeWhile(/[\w.-]/);
  const header = yield* cursor.takeWhile(/[\w<|> ]/);
  yield* cursor.spaces();
  const next = yield* cursor.peek();
  if (next === "" && header.includes("<")) return { name };
  return next === "{" && header.includes("<|message|>") ? yield* readJsonArguments(source, name) : undefined;
}

function* readJsonCalls(source: CallSource, marked: boolean): Reading<Leak[] | undefined> {
  const { cursor } = source;
  const isList = yield* cursor.take("[");
  const leaks: Leak[] = [];
  do {
    yield* cursor.spaces();
    const leak = yield* readJsonCall(source, marked);
    if (!leak) return undefined;
    leaks.push(leak);
    if (!isList || !leak.args) return leaks;
    yield* cursor.spaces();
  } while (yield* cursor.take(","));
  return (yield* cursor.take("]")) ? leaks : undefined;
}

function* readUnmarked(source: CallSource): Reading<Leak[] | undefined> {
  const { cursor } = source;
  if (!(yield* cursor.take("```"))) return yield* readJsonCalls(source, false);
  yield* cursor.take("json", "xml", "tool_call", "tool_code");
  yield* cursor.spaces();
  if ((yield* cursor.peek()) === "`") return undefined;
  const run = yield* readCallRun(source, true);
  if (!run) return undefined;
  yield* cursor.spaces();
  return (yield* cursor.take("```")) || (yield* cursor.peek()) === "" ? run.leaks : undefined;
}
