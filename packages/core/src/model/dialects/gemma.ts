import { isRecord, tryJson } from "../../json.ts";
import { resolveName } from "../../tools/resolve-name.ts";
import type { Parser } from "./cursor.ts";
import type { CallSource, TaggedDialect, WrittenCall } from "./dialect.ts";
import { passJson } from "./json-call.ts";

const QUOTE = '<|"|>';
const MAX_DEPTH = 32;

/** Gemma 4: `<|tool_call>call:name{key:<|"|>text<|"|>}<tool_call|>`, with bare keys and nothing escaped. */
export const GEMMA: TaggedDialect = {
  thought: { open: "<|channel>thought", close: "<channel|>" },
  call: { open: "<|tool_call>", close: "<tool_call|>" },
  turnEnds: ["<turn|>", "<end_of_turn>", "<|tool_response>"],
  *readCalls(source, opened): Parser<WrittenCall[] | undefined> {
    const call = yield* readGemmaCall(source, opened);
    return call && [call];
  },
  syntax: ["<|channel>", "<channel|>", "<|tool_call>", "<tool_call|>", QUOTE],
  forcedCall: "<|tool_call>call:",
};

/** Without a marker, a call needs a known tool or Gemma's quotes. */
function* readGemmaCall(source: CallSource, marked: boolean): Parser<WrittenCall | undefined> {
  const { cursor, tools } = source;
  const prefixed = yield* cursor.take("call:");
  if (!prefixed && !marked) return undefined;
  const name = yield* cursor.takeWhile(/[\w.:-]/);
  if (!prefixed && !resolveName(tools, name)) return undefined;
  const start = cursor.position;
  if (!(yield* cursor.take("{"))) return marked ? { name } : undefined;
  if (!marked && !resolveName(tools, name)) {
    yield* cursor.takeWhile(/\w/);
    if (!(yield* cursor.sees(`:${QUOTE}`))) return undefined;
  }
  cursor.position = start;
  const args = yield* readValue(source, name, 0);
  return { name, args: isRecord(args) ? args : undefined };
}

/** Gives undefined for a value that is malformed or unfinished. */
function* readValue(source: CallSource, name: string, depth: number): Parser<unknown> {
  const { cursor, onValue } = source;
  yield* cursor.spaces();
  if (yield* cursor.take(QUOTE)) {
    const start = cursor.position;
    const closed = yield* cursor.passTo([QUOTE], (character) => onValue(name, character));
    return closed && cursor.since(start).slice(0, -QUOTE.length);
  }
  const opener = yield* cursor.take("{", "[");
  if (opener === undefined) return tryJson(yield* passJson(source, name));
  if (depth === MAX_DEPTH) return undefined;

  const entries: [string, unknown][] = [];
  for (;;) {
    yield* cursor.takeWhile(/[\s,]/);
    if (yield* cursor.take(opener === "{" ? "}" : "]")) break;
    const key = opener === "{" ? yield* readKey(source) : "";
    const value = key === undefined ? undefined : yield* readValue(source, name, depth + 1);
    if (key === undefined || value === undefined) return undefined;
    entries.push([key, value]);
  }
  return opener === "{" ? Object.fromEntries(entries) : entries.map(([, value]) => value);
}

function* readKey({ cursor }: CallSource): Parser<string | undefined> {
  yield* cursor.take(QUOTE, '"');
  const key = yield* cursor.takeWhile(/[\w.-]/);
  yield* cursor.take(QUOTE, '"');
  yield* cursor.spaces();
  return (yield* cursor.take(":")) && key;
}
