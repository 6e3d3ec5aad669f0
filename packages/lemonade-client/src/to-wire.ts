import { type ChatRequest, inTemplateOrder, type Message, type ToolMessage, tryJson } from "@gaia/core";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { Backend, ChatBody, ServedModel } from "./backends/backend.ts";
import { DEFAULT_MAX_TOKENS } from "./defaults.ts";

/** Their templates reject, or leave out, every call of a message but the first. */
const ONE_CALL_PER_MESSAGE = /llama-?3|gpt-oss/i;

/** These models also take the switch for thinking as a word in the prompt. */
const SWITCHED_BY_WORD = /qwen-?3(?![.\d])(?!.*(2507|coder|vl|next))|smollm-?3/i;

/** The body of a chat request. The same history always gives the same bytes, so the server's cache holds. */
export function toWire(request: ChatRequest, served: ServedModel): ChatBody {
  const { tools = [], thinking, prefill } = request;
  const { model, backend } = served;
  const names = `${model} ${served.name ?? ""}`;
  const oneCall = served.parallelCalls === false || ONE_CALL_PER_MESSAGE.test(names);
  const history = inTemplateOrder(request.messages);
  const [first] = history;
  if (first && thinking !== undefined && !backend.thinking && SWITCHED_BY_WORD.test(names)) {
    history[0] = { ...first, content: `${first.content}\n${thinking ? "/think" : "/no_think"}` };
  }
  if (prefill) history.push({ role: "assistant", content: prefill });
  const extensions = {
    top_k: request.topK,
    min_p: request.minP,
    ctx_size: served.loadSize,
    ...(thinking !== undefined && backend.thinking?.(thinking)),
    ...backend.fields?.(request, served),
  };
  return wellFormed({
    model,
    messages: (oneCall ? withOneCallEach(history) : history).map((message) => wireMessage(message, backend)),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: "function" as const,
        function: { name, description, parameters },
      })),
      ...(request.requireTool && backend.obeysToolChoice && { tool_choice: "required" as const }),
    }),
    ...(request.jsonSchema &&
      backend.obeysJsonSchema && {
        response_format: { type: "json_schema" as const, json_schema: { name: "reply", schema: request.jsonSchema } },
      }),
    stream: true as const,
    stream_options: { include_usage: true },
    max_tokens: request.maxTokens ?? DEFAULT_MAX_TOKENS,
    temperature: request.temperature,
    top_p: request.topP,
    seed: request.seed,
    stop: request.stop,
    presence_penalty: request.presencePenalty,
    frequency_penalty: request.frequencyPenalty,
    ...extensions,
  });
}

function withOneCallEach(messages: Message[]): Message[] {
  const moved = new Set<Message>();
  return messages.flatMap((message, position): Message[] => {
    if (moved.has(message)) return [];
    if (message.role !== "assistant" || !message.toolCalls || message.toolCalls.length < 2) return [message];
    const following = messages.slice(position + 1, position + 1 + message.toolCalls.length);
    return message.toolCalls.flatMap((call, index): Message[] => {
      const results = following.filter((each): each is ToolMessage => each.role === "tool" && each.callId === call.id);
      for (const result of results) moved.add(result);
      return [{ ...(index === 0 ? message : { role: "assistant", content: "" }), toolCalls: [call] }, ...results];
    });
  });
}

function wireMessage(
  message: Message,
  { reasoningFields = ["reasoning_content"] }: Backend,
): ChatCompletionMessageParam {
  const { content } = message;
  switch (message.role) {
    case "system":
      return { role: "system", content };
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content };
    case "user": {
      const images = (message.images ?? []).map((url) => ({ type: "image_url" as const, image_url: { url } }));
      return { role: "user", content: images.length > 0 ? [{ type: "text", text: content }, ...images] : content };
    }
    case "assistant": {
      const calls = (message.toolCalls ?? []).map(({ id, name, arguments: text }) => ({
        id,
        type: "function" as const,
        function: { name, arguments: acceptedArguments(text) },
      }));
      return {
        role: "assistant",
        content,
        ...(message.reasoning && Object.fromEntries(reasoningFields.map((field) => [field, message.reasoning]))),
        ...(calls.length > 0 && { tool_calls: calls }),
      };
    }
  }
}

/** Arguments that the server cannot parse would fail this request and every later one. */
function acceptedArguments(text: string): string {
  const value = tryJson(text);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return "{}";
  return /\\ud[89a-f]/i.test(text) ? JSON.stringify(wellFormed(value)) : text;
}

/** Half a surrogate pair anywhere in the body is a 400. */
function wellFormed<Value>(value: Value): Value {
  if (typeof value === "string") return value.toWellFormed() as Value;
  if (Array.isArray(value)) return value.map(wellFormed) as Value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(wellFormed)) as Value;
}
