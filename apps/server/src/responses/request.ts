import * as z from "zod";
import { type Chat, clientTools, fileSchema, imageUrl, parseBody, parseChat, toolChoice } from "../chat/request.ts";
import type { StoredResponses } from "./stored.ts";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["input_text", "output_text"]), text: z.string() }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("input_image"), image_url: imageUrl }),
  fileSchema.extend({ type: z.literal("input_file") }),
]);

const item = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message").optional(),
    role: z.enum(["system", "developer", "user", "assistant"]),
    content: z.union([z.string(), z.array(part)], "must be a string or a list of parts"),
  }),
  z.object({ type: z.literal("function_call"), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal("function_call_output"), call_id: z.string(), output: z.string() }),
  z.object({ type: z.literal("reasoning") }),
  z.object({ type: z.literal("item_reference"), id: z.string() }),
]);

/** The body of a request for a response. Other fields are ignored. */
export const responseRequest = z.object({
  input: z.union([z.string(), z.array(item)], "must be a string or a list of items"),
  instructions: z.string().nullish(),
  model: z.string().nullish(),
  stream: z.boolean().nullish(),
  previous_response_id: z.string().nullish(),
  conversation: z.null("is not kept here; use previous_response_id, or the header X-Gaia-Session").optional(),
  store: z.boolean().nullish().describe("With false, no later request can name this response."),
  max_output_tokens: z.int().positive().nullish(),
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  reasoning: z.object({ effort: z.string().nullish() }).nullish(),
  tools: clientTools,
  tool_choice: toolChoice,
  text: z
    .object({
      format: z
        .discriminatedUnion("type", [
          z.object({ type: z.enum(["text", "json_object"]) }),
          z.looseObject({ type: z.literal("json_schema"), schema: z.looseObject({}) }),
        ])
        .nullish(),
    })
    .nullish(),
  background: z.literal(false, "a turn ends when its client hangs up, so it cannot run in the background").nullish(),
});

export type ResponseRequest = z.infer<typeof responseRequest>;

/** Reads a request as the chat completion that means the same. */
export function parseResponseRequest(json: unknown, stored: StoredResponses): { body: ResponseRequest; chat: Chat } {
  const body = parseBody(responseRequest, json);
  const { input, instructions, previous_response_id: previous } = body;
  const format = body.text?.format;
  const chat = parseChat({
    messages: [
      ...(instructions ? [{ role: "system", content: instructions }] : []),
      ...(typeof input === "string"
        ? [{ role: "user", content: input }]
        : input.flatMap((each) => toMessage(each, stored))),
    ],
    model: body.model,
    max_tokens: body.max_output_tokens,
    temperature: body.temperature,
    top_p: body.top_p,
    reasoning_effort: body.reasoning?.effort,
    tools: body.tools,
    tool_choice: body.tool_choice,
    response_format: format?.type === "json_schema" ? { type: format.type, json_schema: format } : format,
    stream_options: { include_usage: true },
  });
  return { body, chat: { ...chat, history: [...(previous ? stored.historyOf(previous) : []), ...chat.history] } };
}

function toMessage(given: z.infer<typeof item>, stored: StoredResponses): object[] {
  switch (given.type) {
    case "reasoning":
      return [];
    case "item_reference":
      // The AI SDK sends the id of an earlier answer instead of its text. That id is the response's, with `msg_`.
      return given.id.startsWith("rs_") ? [] : stored.historyOf(given.id.replace(/^msg_/, "resp_")).slice(-1);
    case "function_call":
      return [{ role: "assistant", tool_calls: [{ id: given.call_id, function: given }] }];
    case "function_call_output":
      return [{ role: "tool", tool_call_id: given.call_id, content: given.output }];
    default:
      return [
        { role: given.role, content: typeof given.content === "string" ? given.content : given.content.map(toPart) },
      ];
  }
}

function toPart(given: z.infer<typeof part>): object {
  if (given.type === "input_image") return { type: "image_url", image_url: { url: given.image_url } };
  if (given.type === "input_file") return { type: "file", file: given };
  return given.type === "refusal" ? given : { type: "text", text: given.text };
}
