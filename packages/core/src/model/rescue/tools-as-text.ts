import { isRecord } from "../../json.ts";
import type { ChatRequest, JsonSchema, Message, ToolSpec } from "../chat-model.ts";

const RESULT_OPENER = "<tool_response>";

/** The same request for a model with no tool calling of its own. A longer history only ever adds to the end. */
export function withToolsAsText({ tools = [], requireTool: _, ...request }: ChatRequest): ChatRequest {
  const instructions: Message[] = tools.length > 0 ? [{ role: "system", content: describeTools(tools) }] : [];
  const history = request.messages.map(asText);
  history.splice(history[0]?.role === "system" ? 1 : 0, 0, ...instructions);

  // Templates without tools often insist that the roles alternate.
  const messages: Message[] = [];
  for (const message of history) {
    const last = messages.at(-1);
    if (last?.role === message.role) messages[messages.length - 1] = joined(last, message);
    else messages.push(message);
  }
  // Without the stop, the model goes on to invent each call's result.
  return { ...request, messages, ...(tools.length > 0 && { stop: [...(request.stop ?? []), RESULT_OPENER] }) };
}

function describeTools(tools: readonly ToolSpec[]): string {
  return [
    "Tools (? marks an optional argument):",
    ...tools.map(({ name, description, parameters }) => `- ${name}(${fieldsOf(parameters)}): ${description}`),
    "",
    "To use a tool, end your reply with:",
    callMarkup("TOOL", '{"ARGUMENT": "value"}'),
    "Then stop and wait for its result. When you need no tool, answer in plain text.",
  ].join("\n");
}

function fieldsOf({ properties, required }: JsonSchema): string {
  const mark = (name: string): string => (Array.isArray(required) && required.includes(name) ? "" : "?");
  return Object.entries(isRecord(properties) ? properties : {})
    .map(([name, schema]) => `${name}${mark(name)}: ${typeOf(schema)}`)
    .join(", ");
}

function typeOf(schema: unknown): string {
  if (!isRecord(schema)) return "any";
  if (Array.isArray(schema.enum)) return schema.enum.map((choice) => JSON.stringify(choice)).join("|");
  if (Array.isArray(schema.anyOf)) return schema.anyOf.map(typeOf).join("|");
  if (schema.type === "array") return `[${typeOf(schema.items)}]`;
  return schema.properties ? `{${fieldsOf(schema)}}` : [schema.type ?? "any"].flat().join("|");
}

function callMarkup(name: string, args: string): string {
  return `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": ${args}}\n</tool_call>`;
}

function asText(message: Message): Message {
  if (message.role === "tool") {
    return { role: "user", content: `${RESULT_OPENER}\n${message.content}\n</tool_response>` };
  }
  if (message.role !== "assistant") return message;
  const { toolCalls = [], ...rest } = message;
  const parts = [message.content, ...toolCalls.map((call) => callMarkup(call.name, call.arguments))];
  return { ...rest, content: parts.filter(Boolean).join("\n") };
}

function joined(first: Message, second: Message): Message {
  const images = [first, second].flatMap((message) => (message.role === "user" && message.images) || []);
  return { ...first, content: `${first.content}\n\n${second.content}`, ...(images.length > 0 && { images }) };
}
