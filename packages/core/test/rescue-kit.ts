import { type ChatModel, collectReply, type ModelEvent, type ToolSpec, withCallRescue } from "@gaia/core";

const tool = (name: string, properties: Record<string, unknown> = {}, required: string[] = []): ToolSpec => ({
  name,
  description: `Does ${name}`,
  parameters: { type: "object", properties, required },
});
const text = { type: "string" };

export const tools = [
  tool("bash_execute", { command: text, timeout_ms: { type: "integer" } }, ["command"]),
  tool("file_read", { path: text }, ["path"]),
  tool("file_write", { path: text, content: text }, ["path", "content"]),
  tool("git_status"),
];

export function replaying(events: ModelEvent[]): ChatModel {
  return {
    id: "replay",
    prepare: async () => ({ contextSize: 4096, engine: "a list" }),
    async *stream() {
      yield* events;
    },
  };
}

export const says = (chunks: string | string[], type: "text" | "reasoning" = "text"): ModelEvent[] =>
  [...chunks].map((chunk) => ({ type, text: chunk }));

/** What comes out of the wrapper when these events go in. */
export function rescued(events: ModelEvent[], reason: "stop" | "length" = "stop", offered = tools) {
  const model = withCallRescue(replaying([...events, { type: "finish", reason }]));
  return collectReply(model.stream({ messages: [], tools: offered }));
}

type Args = Record<string, string>;
const each = (args: Args, show: (key: string, value: string) => string, glue: string) =>
  Object.entries(args)
    .map(([key, value]) => show(key, value))
    .join(glue);
const gemma = (name: string, args: Args) =>
  `call:${name}{${each(args, (key, value) => `${key}:<|"|>${value}<|"|>`, ",")}}`;
const xml = (name: string, args: Args) =>
  `<function=${name}>\n${each(args, (key, value) => `<parameter=${key}>\n${value}\n</parameter>\n`, "")}</function>`;
const json = JSON.stringify;

/** How each family of models writes a call. */
export const FORMS: Record<string, (name: string, args: Args) => string> = {
  gemma: (name, args) => `<|tool_call>${gemma(name, args)}<tool_call|>`,
  "bare gemma": gemma,
  qwen: (name, args) => `<tool_call>\n${json({ name, arguments: args })}\n</tool_call>`,
  "qwen coder": (name, args) => `<tool_call>\n${xml(name, args)}\n</tool_call>`,
  "bare qwen coder": xml,
  llama: (name, args) => json({ name, parameters: args }),
  "llama with its tag": (name, args) => `<|python_tag|>${json({ name, parameters: args })}<|eom_id|>`,
  "gpt-oss": (name, args) => ` to=functions.${name}<|channel|>commentary json<|message|>${json(args)}<|call|>`,
  "gpt-oss, channel first": (name, args) =>
    `<|start|>assistant<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(args)}`,
  mistral: (name, args) => `[TOOL_CALLS][${json({ name, arguments: args })}]`,
  "c++ agent": (name, args) => json({ thought: "Look first.", tool: name, tool_args: args }, null, 2),
  openai: (name, args) => json({ type: "function", function: { name, arguments: json(args) } }),
  fenced: (name, args) => `\`\`\`json\n${json({ name, arguments: args })}\n\`\`\``,
};
