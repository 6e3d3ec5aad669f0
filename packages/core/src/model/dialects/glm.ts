import { resolveName } from "../../tools/resolve-name.ts";
import type { Parser } from "./cursor.ts";
import type { CallSource, TaggedDialect, WrittenCall } from "./dialect.ts";
import { HERMES } from "./hermes.ts";
import { typedValue } from "./qwen-coder.ts";

const KEY = { open: "<arg_key>", close: "</arg_key>" };
const VALUE = { open: "<arg_value>", close: "</arg_value>" };

/** GLM 4.5 and later: `name<arg_key>key</arg_key><arg_value>text</arg_value>`, in Hermes's markers. */
export const GLM: TaggedDialect = {
  thought: HERMES.thought,
  call: HERMES.call,
  turnEnds: ["<|observation|>"],
  *readCalls(source, opened): Parser<WrittenCall[] | undefined> {
    const call = opened ? yield* readCall(source) : undefined;
    return call && [call];
  },
  syntax: [...HERMES.syntax, KEY.open, KEY.close, VALUE.open, VALUE.close],
  forcedCall: HERMES.call.open,
};

function* readCall(source: CallSource): Parser<WrittenCall | undefined> {
  const { cursor, tools } = source;
  const name = yield* cursor.takeWhile(/[\w.-]/);
  yield* cursor.spaces();
  // With no argument, only its name tells a call from a word between the markers.
  if (name === "" || !((yield* cursor.sees(KEY.open)) || resolveName(tools, name))) return undefined;
  const entries: [string, unknown][] = [];
  while (yield* cursor.take(KEY.open)) {
    const key = (yield* cursor.takeWhile(/[^<]/)).trim();
    yield* cursor.take(KEY.close);
    yield* cursor.spaces();
    const text = (yield* cursor.take(VALUE.open)) && (yield* readText(source, name));
    if (text === undefined) return { name };
    entries.push([key, typedValue(source, name, key, text)]);
  }
  if (yield* cursor.sees(HERMES.call.close)) return { name, args: Object.fromEntries(entries) };
  return entries.length > 0 ? { name } : undefined;
}

/** Nothing is escaped, so a closing tag ends the value only if another argument or the end of the call follows it. */
function* readText({ cursor, onValue }: CallSource, name: string): Parser<string | undefined> {
  const start = cursor.position;
  while (yield* cursor.passTo([VALUE.close], (character) => onValue(name, character))) {
    const text = cursor.since(start).slice(0, -VALUE.close.length);
    yield* cursor.spaces();
    if ((yield* cursor.sees(KEY.open)) || (yield* cursor.sees(HERMES.call.close))) return text;
  }
  return undefined;
}
