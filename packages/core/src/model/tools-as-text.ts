import { isRecord } from "../json.ts";
import type { ChatRequest, JsonSchema, Message, ToolSpec } from "./chat-model.ts";
import { TOOL_RESPONSE, writeCall, writeResult } from "./dialects/hermes.ts";
import { inTemplateOrder, mendHistory } from "./message-order.ts";

/** The same request for a model with no tool calling of its own. A longer history only ever adds to the end. */
export function withToolsAsText(request: ChatRequest): ChatRequest {
  const { tools = [], requireTool: _, messages, ...rest } = withCallsAsText(request);
  const instructions: Message[] = tools.length > 0 ? [{ role: "system", content: describeTools(tools) }] : [];
  const at = messages[0]?.role === "system" ? 1 : 0;
  return { ...rest, messages: inTemplateOrder(messages.toSpliced(at, 0, ...instructions)) };
}

/**
 * The same request for a template that leaves calls out of the history: they become the assistant's text, and their
 * results the user's. `sharedMessages` is dropped, since messages are joined and its count no longer holds.
 */
export function withCallsAsText({ sharedMessages: _, ...request }: ChatRequest): ChatRequest {
  return {
    ...request,
    messages: inTemplateOrder(mendHistory(request.messages).map(asText)),
    // Without the stop, the model goes on to invent each call's result.
    ...(request.tools?.length && { stop: [...(request.stop ?? []), TOOL_RESPONSE.open] }),
  };
}

function describeTools(tools: readonly ToolSpec[]): string {
  return [
    "Tools (? marks an optional argument):",
    ...tools.map(({ name, description, parameters }) => `- ${name}(${fieldsOf(parameters)}): ${description}`),
    "",
    "To use a tool, end your reply with:",
    writeCall({ name: "TOOL", arguments: '{"ARGUMENT": "value"}' }),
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

function asText(message: Message): Message {
  if (message.role === "tool") return { role: "user", content: writeResult(message.content) };
  if (message.role !== "assistant") return message;
  const { toolCalls = [], ...rest } = message;
  return { ...rest, content: [message.content, ...toolCalls.map(writeCall)].filter(Boolean).join("\n") };
}
