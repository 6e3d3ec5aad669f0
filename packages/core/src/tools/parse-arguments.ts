import { isRecord, tryJson } from "../json.ts";
import type { JsonSchema } from "../model/chat-model.ts";
import { looseName } from "./resolve-name.ts";
import { inputSchema, isZod } from "./schemas.ts";
import { isExact, structuredText } from "./structured-text.ts";
import { inMilliseconds, namesTimeLimit, TIME_LIMIT } from "./time-limit.ts";
import { effectsOf, type ToolInfo } from "./tool.ts";

type Arguments = Record<string, unknown>;
export type ParsedArguments = { input: Arguments; ignored: Arguments } | { problem: string };

/** Keys under which models and some NPU backends nest the real arguments. */
const WRAPPERS = new Set(["arguments", "parameters", "args", "input", "params"]);
/** Parameters of other agents' tools that say where or how to change things. */
const CHANGES_MEANING = /^(append|mode|dryrun|cwd|(work|working)?dir(ectory)?|args|argv|arguments)$/;
/** Parameters that take any text, unlike a path or a name. */
const FREE_TEXT = new Set(["content", "text", "message"]);

/** Repairs near-miss names and types, then validates. A problem names the field and shows a correct call. */
export function parseArguments(tool: ToolInfo, given: unknown): ParsedArguments {
  const schema = tool.input;
  const fields = isZod(schema) ? unwrap(tool, given ?? {}) : (given ?? {});
  if (!isRecord(fields)) return { problem: `The arguments of ${tool.name} must be a JSON object. ${example(tool)}` };
  if (!isZod(schema)) return { input: fields, ignored: {} };
  const { named, ignored } = rename(tool, fields);
  const asGiven = schema.safeParse(named);
  if (asGiven.success) return { input: asGiven.data, ignored };

  const properties = propertiesOf(tool);
  const coerced = Object.fromEntries(
    Object.entries(named).map(([name, value]) => [
      name,
      coerce(structuredValueAsText(tool, name, named) ?? value, properties[name] ?? {}),
    ]),
  );
  const repaired = schema.safeParse(coerced);
  if (repaired.success) return { input: repaired.data, ignored };
  const faults = repaired.error.issues.slice(0, 5).map(({ path, message }) => {
    const missing = path.length === 1 && coerced[String(path[0])] === undefined;
    if (missing) return `"${path.join(".")}" is missing`;
    return path.length === 0 ? message : `"${path.join(".")}": ${message}`;
  });
  return { problem: `${tool.name} was not run: ${faults.join("; ")}. ${example(tool)}` };
}

/**
 * An error if dropping an unknown parameter would change what the call does, as for a write that was meant to append.
 */
export function droppedArgumentError(tool: ToolInfo, ignored: Arguments): string | undefined {
  const isSet = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : Boolean(value) && value !== ".";
  const [key] =
    Object.entries(ignored).find(([name, value]) => CHANGES_MEANING.test(looseName(name)) && isSet(value)) ?? [];
  if (key === undefined || effectsOf(tool).changes === "none") return undefined;
  const known = Object.keys(shapeOf(tool)).join(", ");
  return `${tool.name} was not run: it has no "${key}", and would do something else without it. It takes only ${known}.`;
}

/** A note for a caller who set a time limit on a tool that takes none. */
export function droppedTimeLimitNote(tool: ToolInfo, ignored: Arguments): string | undefined {
  const key = Object.keys(ignored).find((name) => namesTimeLimit(name) && ignored[name]);
  return key && `"${key}" had no effect: ${tool.name} takes no time limit.`;
}

function unwrap(tool: ToolInfo, given: unknown): unknown {
  if (!isRecord(given)) return given;
  const [key, ...others] = Object.keys(given);
  if (key === undefined || others.length > 0 || !WRAPPERS.has(key) || key in shapeOf(tool)) return given;
  const inner = typeof given[key] === "string" ? tryJson(given[key]) : given[key];
  return isRecord(inner) ? inner : given;
}

/** Maps each key to the parameter that it means. The proper name wins; nulls are dropped. */
function rename(tool: ToolInfo, fields: Arguments): { named: Arguments; ignored: Arguments } {
  const names = Object.keys(shapeOf(tool));
  const named: Arguments = {};
  const unknown: [string, unknown][] = [];
  for (const [key, value] of Object.entries(fields)) {
    const isLimit = names.includes(TIME_LIMIT) && namesTimeLimit(key);
    const name = names.includes(key) ? key : isLimit ? TIME_LIMIT : parameterFor(tool, key);
    if (name === undefined) unknown.push([key, value]);
    else if (value !== null && (key === name || !Object.hasOwn(named, name))) {
      named[name] = isLimit && name === TIME_LIMIT ? inMilliseconds(key, value) : value;
    }
  }
  return { named, ignored: Object.fromEntries(unknown) };
}

/** The parameter that a misspelt name or an alias stands for. */
function parameterFor(tool: ToolInfo, key: string): string | undefined {
  const fits = (name: string): boolean => looseName(name) === looseName(key);
  const aliases = Object.entries(tool.aliases ?? {});
  return Object.keys(shapeOf(tool)).findLast(fits) ?? aliases.findLast(([alias]) => fits(alias))?.[1];
}

/** The text for a parameter that was given an object or a list in its place. */
function structuredValueAsText(tool: ToolInfo, name: string, all: Arguments): string | undefined {
  const value = all[name];
  if (typeof value !== "object" || value === null || !isExact(value)) return undefined;
  if (propertiesOf(tool)[name]?.type !== "string") return undefined;
  const own = tool.asText?.[name];
  if (own) return own(value, all);
  const single = Array.isArray(value) && value.length === 1 && typeof value[0] === "string";
  return single || FREE_TEXT.has(name) ? structuredText(value) : undefined;
}

/** Converts a value to the type that the schema wants, but only where no information is lost. */
function coerce(value: unknown, { type, items }: JsonSchema): unknown {
  if (type === "string") {
    return (typeof value === "number" && isExact(value)) || typeof value === "boolean" ? String(value) : value;
  }
  if (type === "array") {
    const decoded = typeof value === "string" ? tryJson(value) : value;
    const list: unknown[] = Array.isArray(decoded) ? decoded : [value];
    return list.map((item) => coerce(item, (items ?? {}) as JsonSchema));
  }
  if (typeof value !== "string") return value;
  if (value.trim() === "") return undefined;
  return tryJson(type === "boolean" ? value.toLowerCase() : value) ?? value;
}

function shapeOf({ input }: ToolInfo): object {
  return isZod(input) ? input.shape : {};
}

function propertiesOf(tool: ToolInfo): Record<string, JsonSchema> {
  return (inputSchema(tool).properties ?? {}) as Record<string, JsonSchema>;
}

function example(tool: ToolInfo): string {
  const required = (inputSchema(tool).required ?? []) as string[];
  const samples: Arguments = { integer: 1, number: 1, boolean: true, array: ["..."], object: {} };
  const properties = propertiesOf(tool);
  const fields = required.map((name) => [name, samples[String(properties[name]?.type)] ?? "..."]);
  return `Call it like this: ${JSON.stringify(Object.fromEntries(fields))}`;
}
