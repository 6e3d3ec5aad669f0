import { fenced } from "@gaia/bash-agent";
import { decodeText, type JsonSchema, looksBinary, type Message, type Sampling, type UserMessage } from "@gaia/core";
import * as z from "zod";
// Through `z.core` it would keep all of zod in the bundle, which every run would then load.
import { toDotPath } from "zod/v4/core";
import { ApiError } from "../errors.ts";
import { isHousekeeping } from "./housekeeping.ts";

/** Other URLs are refused, because the model's server would fetch them from inside the user's network. */
export const imageUrl = z.string().regex(/^data:image\//, "must be a data: URL of an image");

export const fileSchema = z.object({
  filename: z.string().nullish(),
  file_data: z
    .string("must hold the file itself, as this server stores no uploads")
    .regex(/^(data:[^,]*;base64,)?[\w+/=\s-]*$/, "must be base64, or a data: URL in base64"),
});

export const toolChoice = z
  .unknown()
  .optional()
  .describe('"none" lets the model answer alone. A choice that demands a call of a tool of the client is refused.');

export const clientTools = z.unknown().optional().describe("Never called: the agent runs its own tools.");

/** Ollama's and llama.cpp's clients say "no limit" with a negative number. */
const tokenLimit = z
  .int()
  .refine((limit) => limit !== 0, "must be above 0, or -1 for the server's own limit")
  .nullish();

const part = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("image_url"), image_url: z.object({ url: imageUrl }) }),
  z.object({ type: z.literal("file"), file: fileSchema }),
]);

const message = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: z
    .union(
      [z.string().transform((text) => [{ type: "text" as const, text }]), z.array(part)],
      "must be a string or a list of parts",
    )
    .nullish(),
  name: z.string().nullish(),
  tool_call_id: z.string().nullish(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});

/** The body of a chat completion. Other fields are ignored. */
export const chatRequest = z.object({
  messages: z.array(message).min(1).describe("The whole history. A content is a string or a list of parts."),
  model: z.string().nullish().describe("One of /v1/models. With any other name, the configured model answers."),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  max_tokens: tokenLimit.describe("For each reply of the model within the turn."),
  max_completion_tokens: tokenLimit,
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  top_k: z.int().nullish(),
  seed: z.int().nullish(),
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  presence_penalty: z.number().min(-2).max(2).nullish(),
  frequency_penalty: z.number().min(-2).max(2).nullish(),
  reasoning_effort: z.string().nullish().describe('"none" switches thinking off, and anything else on.'),
  n: z.literal(1, "only one choice can be made, as a turn runs commands").nullish(),
  tools: clientTools,
  tool_choice: toolChoice,
  function_call: toolChoice,
  response_format: z
    .discriminatedUnion("type", [
      z.object({ type: z.enum(["text", "json_object"]) }),
      z.object({ type: z.literal("json_schema"), json_schema: z.object({ schema: z.looseObject({}).nullish() }) }),
    ])
    .nullish(),
  gaia_events: z.boolean().nullish().describe("Also report tool calls, their results, progress and warnings."),
});

type Body = z.infer<typeof chatRequest>;
type OpenAiMessage = z.infer<typeof message>;

/** A parsed request for a chat completion. */
export interface Chat {
  body: Body;
  instructions: string | undefined;
  history: Message[];
  input: Omit<UserMessage, "role">;
  /** The start of the reply, if the messages end with one that is to be continued. */
  prefill: string | undefined;
  sampling: Sampling;
  usesTools: boolean;
  /** Whether the client made this request for itself, such as for a title. It then stays out of the session. */
  housekeeping: boolean;
  /** What the answer must match, as JSON. */
  schema: JsonSchema | undefined;
}

/** Parses a body with its schema, or throws a 400 that names the fields at fault. */
export function parseBody<Schema extends z.ZodType>(schema: Schema, json: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const faults = error.issues.slice(0, 3).map((issue) => describeIssue(issue));
  throw new ApiError(400, "invalid_request", faults.join("; "));
}

/** Splits a request into the system text, the history and the new message. */
export function parseChat(json: unknown): Chat {
  const body = parseBody(chatRequest, json);
  const choice = body.tool_choice ?? body.function_call;
  if (demandsCall(choice, body.tools)) {
    const advice = 'Send "auto" to let the agent use its own, or ask for JSON with a response format.';
    const cause = "tool_choice: this server never calls a client's tools, so nothing was run.";
    throw new ApiError(400, "invalid_request", `${cause} ${advice}`);
  }
  const isSystem = ({ role }: OpenAiMessage): boolean => role === "system" || role === "developer";
  const dialogue = body.messages.filter((each) => !isSystem(each));
  const last = dialogue.at(-1);
  const reply =
    last?.role === "assistant" && !last.tool_calls?.length ? dialogue.splice(-1).map(messageText).join("") : "";
  const prefill = reply.trim() === "" ? undefined : reply;
  const inputStart = dialogue.findLastIndex(({ role }) => role !== "user") + 1;
  const input = toUser({ role: "user", content: dialogue.slice(inputStart).flatMap(({ content }) => content ?? []) });
  if (input.content.trim() === "" && !input.images) {
    throw new ApiError(400, "invalid_request", "messages must end with a user message that has some text.");
  }
  const instructions = body.messages.filter(isSystem).map(messageText).join("\n\n") || undefined;
  const schema = schemaOf(body);
  if (schema && prefill !== undefined) {
    throw new ApiError(400, "invalid_request", "response_format needs messages that end with the user's.");
  }
  const housekeeping = isHousekeeping(instructions, input.content);
  const sampling = samplingOf(body);
  return {
    body,
    instructions,
    history: dialogue.slice(0, inputStart).map(toMessage),
    input,
    prefill,
    sampling: housekeeping ? { ...sampling, thinking: false } : sampling,
    usesTools: choice !== "none",
    housekeeping,
    schema,
  };
}

/** Whether `tool_choice` demands one of the client's own tools. Such a client does not expect the agent to act. */
function demandsCall(choice: unknown, tools: unknown): boolean {
  if (typeof choice !== "object" || choice === null)
    return (choice === "required" || choice === "any") && Array.isArray(tools) && tools.length > 0;
  const { type, mode, allowed_tools: allowed } = choice as Record<string, unknown>;
  return type === "allowed_tools" ? (mode ?? Object(allowed).mode) === "required" : type !== "auto";
}

function schemaOf({ response_format: format }: Body): JsonSchema | undefined {
  if (!format || format.type === "text") return undefined;
  return (format.type === "json_schema" && format.json_schema.schema) || { type: "object" };
}

/** For a union, describes the branch that the value partly matched, since that error is the most specific. */
function describeIssue(issue: z.core.$ZodIssue, above: PropertyKey[] = []): string {
  const path = [...above, ...issue.path];
  const inner = issue.code === "invalid_union" ? issue.errors.flat().find((each) => each.path.length > 0) : undefined;
  return inner ? describeIssue(inner, path) : `${toDotPath(path)}: ${issue.message}`;
}

function toMessage(given: OpenAiMessage): Message {
  if (given.role === "user") return toUser(given);
  const content = messageText(given);
  if (given.role === "tool") return { role: "tool", callId: given.tool_call_id ?? "", name: given.name ?? "", content };
  const toolCalls = (given.tool_calls ?? []).map(({ id, function: call }) => ({
    id,
    name: call.name,
    arguments: asJsonObject(call.arguments),
  }));
  return { role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) };
}

function toUser(given: OpenAiMessage): UserMessage {
  const images = (given.content ?? []).flatMap((each) => (each.type === "image_url" ? each.image_url.url : []));
  return { role: "user", content: messageText(given), ...(images.length > 0 && { images }) };
}

function messageText({ content }: OpenAiMessage): string {
  const texts = (content ?? []).flatMap((each) => {
    if (each.type === "file") return fileText(each.file);
    return each.type === "text" ? each.text : each.type === "refusal" ? each.refusal : [];
  });
  return texts.join("\n");
}

function fileText({ filename, file_data: data }: z.infer<typeof fileSchema>): string {
  const bytes = Buffer.from(data.slice(data.indexOf(",") + 1), "base64");
  const name = JSON.stringify(filename ?? "attachment");
  if (looksBinary(bytes) || bytes.subarray(0, 5).toString() === "%PDF-") {
    throw new ApiError(400, "invalid_request", `The file ${name} is not text. Send its text, or an image as one.`);
  }
  const text = decodeText(bytes).replaceAll("\r\n", "\n").trimEnd();
  return `The attached file ${name}:\n${fenced(text)}`;
}

/** The model's server refuses a history in which a call's arguments are not a JSON object, so others become `{}`. */
function asJsonObject(text: string): string {
  try {
    return text.trimStart().startsWith("{") ? JSON.stringify(JSON.parse(text)) : "{}";
  } catch {
    return "{}";
  }
}

function samplingOf(body: Body): Sampling {
  const limit = body.max_completion_tokens ?? body.max_tokens ?? -1;
  return {
    maxTokens: limit > 0 ? limit : undefined,
    temperature: body.temperature ?? undefined,
    topP: body.top_p ?? undefined,
    topK: body.top_k ?? undefined,
    seed: body.seed ?? undefined,
    stop: body.stop ? [body.stop].flat() : undefined,
    presencePenalty: body.presence_penalty ?? undefined,
    frequencyPenalty: body.frequency_penalty ?? undefined,
    thinking: body.reasoning_effort ? body.reasoning_effort !== "none" : undefined,
  };
}
