import type { JsonSchema, ToolSpec } from "@gaia/core";

/** How a family of models writes its thoughts and tool calls. */
export interface Dialect {
  thought: { open: string; close: string };
  call: { open: string; close: string };
  /** Every mark that has to reach the reader, even where the vocabulary makes it a control token. */
  syntax: readonly string[];
  /** What a reply is started with, to make it a call. */
  forcedCall: string;
  /** Matches a call up to its arguments, and captures the tool's name. */
  head: RegExp;
  /** Whether a call that has come this far is inside a value, where its closing mark is only text. */
  inValue: (call: string) => boolean;
  /** The arguments as JSON, or as they were written if they are broken. */
  toJson: (written: string, parameters: JsonSchema | undefined) => string;
  /** GBNF for all that follows a call's opening mark. */
  grammar?: (tools: readonly ToolSpec[]) => string;
}

const THINK = { open: "<think>", close: "</think>" };
const TOOL_CALL = { open: "<tool_call>", close: "</tool_call>" };
const TAGS = { thought: THINK, call: TOOL_CALL, syntax: [THINK.open, THINK.close, TOOL_CALL.open, TOOL_CALL.close] };
const GEMMA_QUOTE = '<|"|>';

/** Hermes, Qwen 2.5 and 3, Granite 4: `{"name": "x", "arguments": {…}}`. */
export const JSON_CALLS: Dialect = {
  ...TAGS,
  forcedCall: TOOL_CALL.open,
  head: /^\s*\{\s*"name"\s*:\s*"([^"]+)"\s*,\s*"arguments"\s*:\s*/,
  inValue: (call) => call.replace(/\\./gs, "").split('"').length % 2 === 0,
  toJson: (written) => {
    const inner = written.trimEnd().slice(0, -1).trimEnd();
    return parseJson(inner) === undefined ? written : inner;
  },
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

/** Qwen3-Coder and Qwen 3.5: `<function=x><parameter=y>text</parameter></function>`. */
const XML_CALLS: Dialect = {
  ...TAGS,
  forcedCall: `${TOOL_CALL.open}\n<function=`,
  head: /^\s*<function=([^>]+)>\s*/,
  inValue: (call) => call.lastIndexOf("<parameter=") > call.lastIndexOf("</parameter>"),
  toJson: (written, parameters) => {
    if (!written.trimEnd().endsWith("</function>")) return written;
    const properties = (parameters?.properties ?? {}) as Record<string, JsonSchema | undefined>;
    const pairs = written.matchAll(/<parameter=([^>]+)>\n?(.*?)\n?<\/parameter>\s*(?=<parameter=|<\/function>)/gs);
    const fields = [...pairs].map(([, name = "", text = ""]) => {
      return [name, properties[name]?.type === "string" ? text : (parseJson(text) ?? text)];
    });
    return JSON.stringify(Object.fromEntries(fields));
  },
};

/** Gemma 4: `call:x{y:<|"|>text<|"|>}`, with bare keys and nothing escaped. */
const GEMMA_CALLS: Dialect = {
  thought: { open: "<|channel>thought", close: "<channel|>" },
  call: { open: "<|tool_call>", close: "<tool_call|>" },
  syntax: ["<|channel>", "<channel|>", "<|tool_call>", "<tool_call|>", GEMMA_QUOTE],
  forcedCall: "<|tool_call>call:",
  head: /^\s*call:([^\s{]+)\s*(?=\{)/,
  inValue: (call) => call.split(GEMMA_QUOTE).length % 2 === 0,
  toJson: (written) => {
    const json = written
      .split(GEMMA_QUOTE)
      .map((part, index) => (index % 2 ? JSON.stringify(part) : part.replace(/([{,]\s*)([\w.-]+)\s*:/g, '$1"$2":')))
      .join("");
    return parseJson(json) === undefined ? written : json;
  },
};

export const DIALECTS: readonly Dialect[] = [JSON_CALLS, XML_CALLS, GEMMA_CALLS];

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
