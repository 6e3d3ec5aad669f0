import type { ToolCall } from "../chat-model.ts";
import type { Markers, TaggedDialect } from "./dialect.ts";
import { readOpenedJsonCalls } from "./json-call.ts";

const THINK: Markers = { open: "<think>", close: "</think>" };
const TOOL_CALL: Markers = { open: "<tool_call>", close: "</tool_call>" };
export const TOOL_RESPONSE: Markers = { open: "<tool_response>", close: "</tool_response>" };

/** Hermes, Qwen 2.5 and 3, Granite 4, SmolLM3: `<tool_call>{"name": "x", "arguments": {…}}</tool_call>`. */
export const HERMES: TaggedDialect = {
  thought: THINK,
  call: TOOL_CALL,
  turnEnds: ["<|im_end|>"],
  readCalls: readOpenedJsonCalls,
  syntax: [THINK.open, THINK.close, TOOL_CALL.open, TOOL_CALL.close],
  forcedCall: TOOL_CALL.open,
  // The arguments are any object: the model is free to leave out optional ones, and the caller validates the rest.
  grammar: (tools) => String.raw`
root ::= gap "{" gap "\"name\":" gap name "," gap "\"arguments\":" gap object gap "}" gap "${TOOL_CALL.close}"
name ::= ${tools.map(({ name }) => JSON.stringify(JSON.stringify(name))).join(" | ")}
object ::= "{" gap (member ("," gap member)* gap)? "}"
member ::= string ":" gap value
value ::= object | array | string | number | "true" | "false" | "null"
array ::= "[" gap (value ("," gap value)* gap)? "]"
string ::= "\"" ([^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
number ::= "-"? ("0" | [1-9] [0-9]{0,15}) ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,3})?
gap ::= (" " | "\n" [ \t]{0,16})?
`,
};

export function writeCall({ name, arguments: json }: Omit<ToolCall, "id">): string {
  return `${TOOL_CALL.open}\n{"name": ${JSON.stringify(name)}, "arguments": ${json}}\n${TOOL_CALL.close}`;
}

export function writeResult(content: string): string {
  return `${TOOL_RESPONSE.open}\n${content}\n${TOOL_RESPONSE.close}`;
}
