import { isRecord, tryJson } from "../../json.ts";
import { hasOtherNamespace, resolveName, words } from "../../tools/resolve-name.ts";
import { parseCallArguments } from "../call-arguments.ts";
import type { ToolSpec } from "../chat-model.ts";
import type { Parser } from "./cursor.ts";
import type { CallSource, WrittenCall } from "./dialect.ts";

const NAME_KEYS = ["name", "tool", "tool_name", "function"];
const ARGUMENT_KEYS = ["arguments", "parameters", "tool_args", "args"];
const CALL_KEYS = [...NAME_KEYS, ...ARGUMENT_KEYS, "type", "id", "thought", "goal", "plan"];

/** Reads one call, or a list of them. */
export function* readJsonCalls(source: CallSource, marked: boolean): Parser<WrittenCall[] | undefined> {
  const { cursor } = source;
  const isList = yield* cursor.take("[");
  const calls: WrittenCall[] = [];
  do {
    yield* cursor.spaces();
    const call = yield* readJsonCall(source, marked);
    if (!call) return undefined;
    calls.push(call);
    if (!isList || !call.args) return calls;
    yield* cursor.spaces();
  } while (yield* cursor.take(","));
  return (yield* cursor.take("]")) ? calls : undefined;
}

/** For the dialects in which only the opening marker tells a call from other JSON. */
export function* readOpenedJsonCalls(source: CallSource, opened: boolean): Parser<WrittenCall[] | undefined> {
  return opened ? yield* readJsonCalls(source, true) : undefined;
}

/**
 * Reads `{"name": …, "arguments": …}` or one of its relatives. Without a marker before it, it has to name a tool and
 * hold nothing else, and the first foreign key ends the attempt.
 */
function* readJsonCall(source: CallSource, marked: boolean): Parser<WrittenCall | undefined> {
  const { cursor, tools } = source;
  const start = cursor.position;
  if (!(yield* cursor.take("{"))) return undefined;
  let name = "";
  do {
    yield* cursor.spaces();
    if (!(yield* cursor.take('"'))) break;
    const key = yield* cursor.takeWhile(/[^"\n]/);
    if (!(yield* cursor.take('"'))) break;
    if (!marked && !CALL_KEYS.includes(key)) return undefined;
    yield* cursor.takeWhile(/[\s:]/);
    const value = tryJson(yield* passJson(source, NAME_KEYS.includes(key) ? "" : name));
    if (NAME_KEYS.includes(key) && typeof value === "string") name ||= value;
    yield* cursor.spaces();
  } while (yield* cursor.take(","));

  const fields = (yield* cursor.take("}")) ? parseCallArguments(cursor.since(start)) : undefined;
  if (fields) return fromFields(isRecord(fields.function) ? fields.function : fields, tools, marked);

  const broken = cursor.since(start);
  name ||= /"name"\s*:\s*"([\w.-]+)"/.exec(broken)?.[1] ?? "";
  if (marked) return { name };
  const hasArguments = ARGUMENT_KEYS.some((key) => broken.includes(`"${key}"`));
  if (!hasArguments || !resolveName(tools, name)) return undefined;
  yield* cursor.takeWhile(/[^\n]/, Number.POSITIVE_INFINITY);
  return { name };
}

/** Reads a JSON object that holds only the arguments. */
export function* readJsonArguments(source: CallSource, name: string): Parser<WrittenCall> {
  const text = yield* passJson(source, name);
  return { name, args: text === "" ? undefined : parseCallArguments(text) };
}

/** Passes one JSON value by its quotes and brackets alone, and gives its text. */
export function* passJson({ cursor, onValue }: CallSource, name: string): Parser<string> {
  const start = cursor.position;
  let depth = 0;
  let inString = false;
  let escaped = false;
  for (let next = yield* cursor.peek(); next !== ""; next = yield* cursor.peek()) {
    // No JSON has `<` outside a string: it is the closing marker of a call that lacks a bracket.
    if (!inString && (next === "<" || (depth === 0 && /[\s,\]}]/.test(next)))) break;
    cursor.position++;
    onValue(name, next);
    if (escaped) escaped = false;
    else if (inString && next === "\\") escaped = true;
    else if (next === '"') inString = !inString;
    else if (!inString && "{[".includes(next)) depth++;
    else if (!inString && "}]".includes(next)) depth--;
    if (!inString && depth === 0 && '"}]'.includes(next)) break;
  }
  return cursor.since(start);
}

function fromFields(
  fields: Record<string, unknown>,
  tools: readonly ToolSpec[],
  marked: boolean,
): WrittenCall | undefined {
  const nameKey = NAME_KEYS.find((key) => typeof fields[key] === "string");
  if (nameKey === undefined) return marked ? { name: "" } : undefined;
  const { [nameKey]: given, ...rest } = fields;
  const name = String(given);
  const argumentsKey = ARGUMENT_KEYS.find((key) => key in rest);
  const value = argumentsKey === undefined ? rest : (rest[argumentsKey] ?? {});
  const args = typeof value === "string" ? parseCallArguments(value) : isRecord(value) ? value : undefined;
  if (marked) return { name, args };

  const isDefinition = args?.type === "object" && isRecord(args.properties);
  if (!args || argumentsKey === undefined || isDefinition) return undefined;
  const tool = resolveName(tools, name) ?? onlyFit(tools, name, args);
  return tool && { name: tool.name, args };
}

/** The one tool that shares a word with the name and takes all of these arguments, as `bash` with a `command` does. */
function onlyFit(tools: readonly ToolSpec[], name: string, args: Record<string, unknown>): ToolSpec | undefined {
  if (hasOtherNamespace(name)) return undefined;
  const keys = Object.keys(args);
  const [fit, ...others] = tools.filter(({ name: known, parameters: { properties }, exactName }) => {
    const related = !exactName && words(known).some((word) => words(name).includes(word));
    return related && isRecord(properties) && keys.length > 0 && keys.every((key) => key in properties);
  });
  return others.length === 0 ? fit : undefined;
}
