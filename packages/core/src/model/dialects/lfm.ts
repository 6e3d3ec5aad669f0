import { tryJson } from "../../json.ts";
import type { ToolCall } from "../chat-model.ts";
import type { Parser } from "./cursor.ts";
import type { Markers, TaggedDialect, WrittenCall } from "./dialect.ts";
import { HERMES } from "./hermes.ts";

const CALL: Markers = { open: "<|tool_call_start|>", close: "<|tool_call_end|>" };
const NAME = /\s*([\w.-]+)\(\s*/y;
/** A value ends where the call goes on, since the model often leaves the quotes inside a string unescaped. */
const ARGUMENT =
  /(\w+)\s*=\s*('(?:\\.|[^\\])*?'|"(?:\\.|[^\\])*?"|[^'"\s].*?)\s*(?:,\s*(?=\w+\s*=)|,?\s*(?=\)\s*(?:,\s*[\w.-]+\(|\]\s*$)))/sy;
const CALL_END = /\)\s*(?:,|(\])\s*$)/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };
const CONSTANTS: Readonly<Record<string, string>> = { True: "true", False: "false", None: "null" };

/** LFM2: a Python list of calls, `[name(key="text")]`. */
export const LFM: TaggedDialect = {
  thought: HERMES.thought,
  call: CALL,
  turnEnds: HERMES.turnEnds,
  *readCalls({ cursor, onValue }, opened): Parser<WrittenCall[] | undefined> {
    const start = cursor.position + 1;
    const name = opened && (yield* cursor.take("[")) && (yield* cursor.takeWhile(/[\w.-]/));
    if (!name || !(yield* cursor.take("("))) return undefined;
    const closer = yield* cursor.passTo([CALL.close], (character) => onValue(name, character));
    cursor.position -= closer?.length ?? 0;
    return parseCalls(cursor.since(start)) ?? [{ name }];
  },
  syntax: [...HERMES.syntax, CALL.open, CALL.close],
  forcedCall: `${CALL.open}[`,
  writeCalls: (calls) => `${CALL.open}[${calls.map(writeCall).join(", ")}]${CALL.close}`,
};

function writeCall({ name, arguments: json }: ToolCall): string {
  const args = Object.entries(JSON.parse(json)).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return `${name}(${args.join(", ")})`;
}

/** What follows the list's opening bracket. Undefined if it is cut off or malformed. */
function parseCalls(text: string): WrittenCall[] | undefined {
  const calls: WrittenCall[] = [];
  let position = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const sticky = new RegExp(pattern);
    sticky.lastIndex = position;
    const match = sticky.exec(text);
    if (match) position = sticky.lastIndex;
    return match;
  };
  for (let head = take(NAME); head; head = take(NAME)) {
    const entries: [string, unknown][] = [];
    for (let pair = take(ARGUMENT); pair; pair = take(ARGUMENT))
      entries.push([pair[1] ?? "", parseLiteral(pair[2] ?? "")]);
    const end = take(CALL_END);
    if (!end || entries.some(([, value]) => value === undefined)) return undefined;
    calls.push({ name: head[1] ?? "", args: Object.fromEntries(entries) });
    if (end[1]) return calls;
  }
  return undefined;
}

function parseLiteral(literal: string): unknown {
  if (/^['"]/.test(literal)) {
    return tryJson(literal) ?? literal.slice(1, -1).replace(/\\(.)/gs, (whole, letter) => ESCAPES[letter] ?? whole);
  }
  const asJson = literal.replace(
    /"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'|True|False|None/gs,
    (part) => CONSTANTS[part] ?? JSON.stringify(parseLiteral(part)),
  );
  return tryJson(asJson);
}
