import { randomUUID } from "node:crypto";
import type { AgentEvent, TurnEnd } from "@gaia/core";
import * as z from "zod";
import type { Chat } from "./chat-request.ts";
import { turnError } from "./errors.ts";

const usageSchema = z.object({
  prompt_tokens: z.int(),
  completion_tokens: z.int(),
  total_tokens: z.int(),
  prompt_tokens_details: z.object({ cached_tokens: z.int() }),
});

/** The reply to a chat completion that is not streamed. */
export const chatCompletion = z.object({
  id: z.string(),
  object: z.literal("chat.completion"),
  created: z.int(),
  model: z.string(),
  choices: z.array(
    z.object({
      index: z.int(),
      message: z.object({ role: z.literal("assistant"), content: z.string() }),
      finish_reason: z.enum(["stop", "length"]),
    }),
  ),
  usage: usageSchema.describe("Summed over all requests that the turn made to the model."),
  gaia_events: z.array(z.looseObject({ type: z.string() })).optional(),
});

type Completion = z.infer<typeof chatCompletion>;

/** Turns one turn's events into OpenAI's wire forms. Both throw an `ApiError` if the turn fails. */
export class ChatResponse {
  readonly #chat: Chat;
  readonly #head: Pick<Completion, "id" | "created" | "model">;

  constructor(chat: Chat, model: string) {
    this.#chat = chat;
    this.#head = {
      id: `chatcmpl-${randomUUID()}`,
      created: Math.floor(Date.now() / 1000),
      model: chat.body.model ?? model,
    };
  }

  async completion(events: AsyncIterable<AgentEvent>): Promise<Completion> {
    const activity: NonNullable<Completion["gaia_events"]> = [];
    for await (const event of events) {
      if (event.type !== "tool_output" && event.type !== "progress") activity.push(...this.#activity(event));
      if (event.type !== "turn_end") continue;
      const choice = {
        index: 0,
        message: { role: "assistant" as const, content: event.answer },
        finish_reason: finishOf(event),
      };
      const extra = this.#chat.body.gaia_events && { gaia_events: activity };
      return { ...this.#head, object: "chat.completion", choices: [choice], usage: usageOf(event), ...extra };
    }
    throw new Error("The turn stopped without saying how it ended.");
  }

  /** Nothing is yielded before there is something to say, so that an early failure can still set the HTTP status. */
  async *chunks(events: AsyncIterable<AgentEvent>): AsyncGenerator<object, void> {
    const head = { ...this.#head, object: "chat.completion.chunk" };
    let role: object = { role: "assistant" };
    const chunk = (delta: object, finish: string | null = null): object => {
      const choice = { index: 0, delta: { ...role, ...delta }, finish_reason: finish };
      role = {};
      return { ...head, choices: [choice] };
    };
    let spoke = false;
    let gap = "";
    for await (const event of events) {
      for (const activity of this.#activity(event)) yield { ...chunk({}), gaia_event: activity };
      if (event.type === "reasoning") yield chunk({ reasoning_content: event.text });
      // What the model says before a call, and after it, are separate paragraphs.
      else if (spoke && (event.type === "step" || event.type === "retry")) gap = "\n\n";
      else if (event.type === "text") {
        yield chunk({ content: gap + event.text });
        [spoke, gap] = [true, ""];
      } else if (event.type === "turn_end") {
        yield chunk({}, finishOf(event));
        if (this.#chat.body.stream_options?.include_usage) yield { ...head, choices: [], usage: usageOf(event) };
      }
    }
  }

  /** Never as `tool_calls`, which would ask the client to run them. */
  #activity(event: AgentEvent): { type: string; [field: string]: unknown }[] {
    if (!this.#chat.body.gaia_events) return [];
    if (event.type === "tool_end") {
      const { id, name, result, durationMs } = event;
      return [
        {
          type: "tool_end",
          id,
          name,
          ok: result.ok,
          summary: result.summary,
          result: result.data,
          duration_ms: durationMs,
        },
      ];
    }
    return ["tool_start", "tool_output", "progress", "notice", "retry"].includes(event.type) ? [{ ...event }] : [];
  }
}

function finishOf(end: TurnEnd): "stop" | "length" {
  if (end.outcome !== "answered") throw turnError(end);
  return end.truncated ? "length" : "stop";
}

function usageOf({ usage }: TurnEnd): Completion["usage"] {
  return {
    prompt_tokens: usage.promptTokens,
    completion_tokens: usage.completionTokens,
    total_tokens: usage.promptTokens + usage.completionTokens,
    prompt_tokens_details: { cached_tokens: usage.cachedTokens },
  };
}
