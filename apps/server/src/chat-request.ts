import type { Message, Sampling, UserMessage } from "@gaia/core";
import * as z from "zod";
import { ApiError } from "./errors.ts";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({
    type: z.literal("image_url"),
    // The model's server would fetch any other URL, from inside the user's network.
    image_url: z.object({ url: z.string().regex(/^data:image\//, "must be a data: URL of an image") }),
  }),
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

/** The body of a chat completion. Other fields, `tools` among them, are passed over. */
export const chatRequest = z.object({
  messages: z.array(message).min(1).describe("The whole history. A content is a string or a list of parts."),
  model: z.string().nullish().describe("Echoed; the server's own model answers."),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  max_tokens: z.int().positive().nullish().describe("For each reply of the model within the turn."),
  max_completion_tokens: z.int().positive().nullish(),
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  top_k: z.int().nullish(),
  seed: z.int().nullish(),
  stop: z.union([z.string(), z.array(z.string())]).nullish(),
  presence_penalty: z.number().min(-2).max(2).nullish(),
  frequency_penalty: z.number().min(-2).max(2).nullish(),
  reasoning_effort: z.string().nullish().describe('"none" switches thinking off, and anything else on.'),
  n: z.literal(1, "only one choice can be made, as a turn runs commands").nullish(),
  gaia_events: z.boolean().nullish().describe("Also report tool calls, their results, progress and warnings."),
});

type Body = z.infer<typeof chatRequest>;
type WireMessage = z.infer<typeof message>;

export interface Chat {
  body: Body;
  instructions: string | undefined;
  history: Message[];
  input: Omit<UserMessage, "role">;
  sampling: Sampling;
}

/** Splits a request into the system text, the past, and what the user says now. */
export function parseChat(json: unknown): Chat {
  const { data: body, error } = chatRequest.safeParse(json);
  if (!body) {
    const faults = error.issues.slice(0, 3).map((issue) => describeIssue(issue));
    throw new ApiError(400, "invalid_request", faults.join("; "));
  }
  const isSystem = ({ role }: WireMessage): boolean => role === "system" || role === "developer";
  const dialogue = body.messages.filter((each) => !isSystem(each));
  const now = dialogue.findLastIndex(({ role }) => role !== "user") + 1;
  const input = toUser({ role: "user", content: dialogue.slice(now).flatMap(({ content }) => content ?? []) });
  if (input.content.trim() === "" && !input.images) {
    throw new ApiError(400, "invalid_request", "messages must end with a user message that has some text.");
  }
  const instructions = body.messages.filter(isSystem).map(textOf).join("\n\n") || undefined;
  return { body, instructions, history: dialogue.slice(0, now).map(toMessage), input, sampling: samplingOf(body) };
}

/** Of a union's branches, the one that the value got furthest into names the cause. */
function describeIssue(issue: z.core.$ZodIssue, above: PropertyKey[] = []): string {
  const path = [...above, ...issue.path];
  const inner = issue.code === "invalid_union" ? issue.errors.flat().find((each) => each.path.length > 0) : undefined;
  return inner ? describeIssue(inner, path) : `${z.core.toDotPath(path)}: ${issue.message}`;
}

function toMessage(wire: WireMessage): Message {
  if (wire.role === "user") return toUser(wire);
  const content = textOf(wire);
  if (wire.role === "tool") return { role: "tool", callId: wire.tool_call_id ?? "", name: wire.name ?? "", content };
  const toolCalls = (wire.tool_calls ?? []).map(({ id, function: call }) => ({
    id,
    name: call.name,
    arguments: validJson(call.arguments),
  }));
  return { role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) };
}

function toUser(wire: WireMessage): UserMessage {
  const images = (wire.content ?? []).flatMap((each) => (each.type === "image_url" ? each.image_url.url : []));
  return { role: "user", content: textOf(wire), ...(images.length > 0 && { images }) };
}

function textOf({ content }: WireMessage): string {
  return (content ?? [])
    .flatMap((each) => (each.type === "text" ? each.text : each.type === "refusal" ? each.refusal : []))
    .join("\n");
}

/** The model's server refuses a history with anything else. */
function validJson(text: string): string {
  try {
    return text.trimStart().startsWith("{") ? JSON.stringify(JSON.parse(text)) : "{}";
  } catch {
    return "{}";
  }
}

function samplingOf(body: Body): Sampling {
  return {
    maxTokens: body.max_completion_tokens ?? body.max_tokens ?? undefined,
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
