import { isRecord } from "../../json.ts";
import { looseName, resolveName } from "../../tools/resolve-name.ts";
import { parseCallArguments } from "../call-arguments.ts";
import type { ToolSpec } from "../chat-model.ts";
import type { Reply } from "../collect.ts";
import { argumentsOf, type WrittenCall } from "../dialects/dialect.ts";
import { mapArguments, restore } from "./markers.ts";

type ReplyCall = Reply["calls"][number];

/**
 * Merges the server's parsed calls with those found in text, without duplicates. If the reply hit the token limit, the
 * call that may be incomplete stays last.
 */
export function settleCalls(
  native: ReplyCall[],
  written: WrittenCall[],
  finish: Reply["finish"],
  tools: readonly ToolSpec[],
): ReplyCall[] {
  const proper = (name: string): string => resolveName(tools, name)?.name ?? (name || "unknown");
  const identity = (call: ReplyCall): string => `${looseName(proper(call.name))} ${canonicalArguments(call.arguments)}`;
  const delivered = new Set(native.map(identity));
  const rescued = written
    .filter((call) => call.args || native.length === 0)
    .map((call) => ({ name: proper(call.name), arguments: argumentsOf(call) }))
    .filter((call) => !delivered.has(identity(call)));

  const calls = [...rescued, ...native];
  const cut = finish === "length" ? calls.splice(-1) : [];
  return [...withoutRepeats(calls, identity), ...cut].map((call) => ({
    name: call.name,
    arguments: mapArguments(call.arguments, restore),
  }));
}

/** Arguments without what differs between two parsers of one call: order, spacing, and quotes around numbers. */
function canonicalArguments(json: string): string {
  return JSON.stringify(parseCallArguments(json) ?? json, (_key, value: unknown) => {
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
    return Array.isArray(value) ? value : String(value);
  });
}

/**
 * Drops a call that repeats the one before it, and repeats of the whole list. A sequence such as status, edit, status
 * is kept.
 */
function withoutRepeats(calls: ReplyCall[], identity: (call: ReplyCall) => string): ReplyCall[] {
  const all = calls.map((call) => ({ call, id: identity(call) }));
  const kept = all.filter(({ id }, index) => id !== all[index - 1]?.id);
  const repeatsEvery = (period: number): boolean =>
    kept.length % period === 0 && kept.every(({ id }, index) => id === kept[index % period]?.id);
  const period = kept.findIndex((_, index) => repeatsEvery(index + 1)) + 1;
  return kept.slice(0, period).map(({ call }) => call);
}
