import { randomUUID } from "node:crypto";
import type { AgentEvent, ChatModel, TurnEnd } from "@gaia/core";
import * as z from "zod";
import type { Chat } from "./chat-request.ts";
import type { Deltas } from "./deltas.ts";
import { turnError } from "./errors.ts";
import { reportFields, TurnReport } from "./turn-report.ts";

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
  ...reportFields.shape,
  gaia_events: z.array(z.looseObject({ type: z.string() })).optional(),
});

export type Completion = z.infer<typeof chatCompletion>;

/** One event of a streamed completion. */
export interface Chunk extends Pick<Completion, "id" | "created" | "model" | "gaia_denied" | "gaia_notices"> {
  object: "chat.completion.chunk";
  choices: { index: number; delta: Delta; finish_reason: string | null }[];
  usage?: Completion["usage"];
  gaia_event?: object;
}

type Delta = { role?: "assistant"; content?: string; reasoning_content?: string };

/** Turns one turn's events into OpenAI's wire forms. Both throw an `ApiError` if the turn fails. */
export class ChatResponse {
  readonly #chat: Chat;
  readonly #report = new TurnReport();
  readonly #model: ChatModel;
  readonly #id = `chatcmpl-${randomUUID()}`;
  readonly #created = Math.floor(Date.now() / 1000);

  constructor(chat: Chat, model: ChatModel) {
    this.#chat = chat;
    this.#model = model;
  }

  /** A model that nobody named has its true name only once it is loaded. */
  get #head(): Pick<Completion, "id" | "created" | "model"> {
    return { id: this.#id, created: this.#created, model: this.#model.id };
  }

  async completion(events: AsyncIterable<AgentEvent>): Promise<Completion> {
    const activity: NonNullable<Completion["gaia_events"]> = [];
    let lastSaid = "";
    for await (const event of events) {
      this.#report.see(event);
      if (event.type === "text") lastSaid += event.text;
      else if (event.type === "step" || event.type === "retry") lastSaid = "";
      if (event.type !== "tool_output" && event.type !== "progress") activity.push(...this.#activity(event));
      if (event.type !== "turn_end") continue;
      // A guided turn that was denied has no answer, but has shown the command or script.
      const answer = event.error ? lastSaid : event.answer;
      const content = [answer, this.#closingWords(event)].filter(Boolean).join("\n\n");
      const choice = {
        index: 0,
        message: { role: "assistant" as const, content },
        finish_reason: finishOf(event),
      };
      const extra = { ...this.#report.fields(event), ...(this.#chat.body.gaia_events && { gaia_events: activity }) };
      return { ...this.#head, object: "chat.completion", choices: [choice], usage: usageOf(event), ...extra };
    }
    throw new Error("The turn stopped without saying how it ended.");
  }

  /** Nothing is yielded before there is something to say, so that an early failure can still set the HTTP status. */
  async *chunks(events: AsyncIterable<AgentEvent>, deltas: Deltas): AsyncGenerator<Chunk, void> {
    const head = (): Omit<Chunk, "choices"> => ({ ...this.#head, object: "chat.completion.chunk" });
    let role: Delta = { role: "assistant" };
    const chunk = (delta: Delta, finish: string | null = null): Chunk => {
      const choice = { index: 0, delta: { ...role, ...delta }, finish_reason: finish };
      role = {};
      return { ...head(), choices: [choice] };
    };
    for await (const event of events) {
      this.#report.see(event);
      for (const activity of this.#activity(event)) yield { ...chunk({}), gaia_event: activity };
      // A turn's own failure comes before any that its stream would have.
      const finish = event.type === "turn_end" ? finishOf(event) : null;
      for (const delta of deltas.see(event)) yield chunk(delta);
      if (event.type !== "turn_end") continue;
      const closingWords = this.#closingWords(event);
      if (closingWords !== "") yield chunk(deltas.closing(closingWords));
      yield { ...chunk({}, finish), ...this.#report.fields(event) };
      if (this.#chat.body.stream_options?.include_usage) yield { ...head(), choices: [], usage: usageOf(event) };
    }
  }

  /** They would spoil JSON, so an answer in a format has its warnings only in `gaia_notices`. */
  #closingWords(end: TurnEnd): string {
    return this.#chat.schema ? "" : this.#report.closingWords(end);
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

/** A denial is no fault of the server's or the model's, so it is reported in a completion. */
function finishOf(end: TurnEnd): "stop" | "length" {
  if (end.outcome !== "answered" && end.error?.code !== "denied") throw turnError(end);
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
