import { isRecord, tryJson } from "../../json.ts";
import { resolveName } from "../../tools/resolve-name.ts";
import type { Parser } from "./cursor.ts";
import type { CallSource, TaggedDialect, WrittenCall } from "./dialect.ts";
import { HERMES } from "./hermes.ts";
import { readJsonArguments } from "./json-call.ts";

const PARAMETER_END = "</parameter>";

/** Qwen3-Coder and Qwen 3.5: `<function=name><parameter=key>text</parameter></function>`, in Hermes's markers. */
export const QWEN_CODER: TaggedDialect = {
  thought: HERMES.thought,
  call: HERMES.call,
  innerClosers: ["</function>"],
  turnEnds: HERMES.turnEnds,
  *readCalls(source): Parser<WrittenCall[] | undefined> {
    const call = yield* readXmlCall(source);
    return call && [call];
  },
  syntax: HERMES.syntax,
  forcedCall: `${HERMES.call.open}\n<function=`,
};

/** Also reads Llama's variant, which has JSON inside the function's tag. */
function* readXmlCall(source: CallSource): Parser<WrittenCall | undefined> {
  const { cursor } = source;
  if (!(yield* cursor.take("<function="))) return undefined;
  const name = yield* readTagValue(source);
  yield* cursor.spaces();
  const next = yield* cursor.peek();
  if (next === "{") return yield* readJsonArguments(source, name);
  if (next !== "<" && next !== "") return undefined;

  const entries: [string, unknown][] = [];
  while (yield* cursor.take("<parameter=")) {
    const key = yield* readTagValue(source);
    const text = yield* readText(source, name);
    if (text === undefined) return { name };
    entries.push([key, typedValue(source, name, key, text)]);
  }
  const closed = yield* cursor.take("</function>");
  return { name, args: closed ? Object.fromEntries(entries) : undefined };
}

function* readTagValue({ cursor }: CallSource): Parser<string> {
  const value = yield* cursor.takeWhile(/[^<>\n]/);
  yield* cursor.take(">");
  return value.replace(/["'\s]/g, "");
}

/** Nothing is escaped, so a closing tag ends the value only if another parameter or the end of the call follows it. */
function* readText({ cursor, onValue }: CallSource, name: string): Parser<string | undefined> {
  const start = cursor.position;
  while (yield* cursor.passTo([PARAMETER_END], (character) => onValue(name, character))) {
    const text = cursor.since(start).slice(0, -PARAMETER_END.length);
    yield* cursor.spaces();
    for (const tag of ["<parameter=", "</function>"]) {
      if (yield* cursor.sees(tag)) return text.replace(/^\n|\n$/g, "");
    }
  }
  return undefined;
}

/** This dialect writes strings and JSON values the same way, so the parameter's schema decides how to read one. */
export function typedValue({ tools }: CallSource, name: string, key: string, text: string): unknown {
  const properties = resolveName(tools, name)?.parameters.properties;
  const schema = isRecord(properties) ? properties[key] : undefined;
  const takesJson = isRecord(schema) && /^(integer|number|boolean|array|object)$/.test(String(schema.type));
  return takesJson ? (tryJson(text) ?? text) : text;
}
