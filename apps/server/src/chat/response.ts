import { randomUUID } from "node:crypto";
import type { AgentEvent, ChatModel, TurnEnd } from "@gaia/core";
import * as z from "zod";
import type { Deltas } from "./deltas.ts";
import type { Chat } from "./request.ts";
import { reportFields, TurnReport, turnError } from "./turn-report.ts";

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

/** Converts a turn's events to a completion, or to its chunks. Both methods throw an `ApiError` if the turn fails. */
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

  /** This is a getter because a default model's name can change when it is loaded. */
  get #commonFields(): Pick<Completion, "id" | "created" | "model"> {
    return { id: this.#id, created: this.#created, model: this.#model.id };
  }

  async completion(events: AsyncIterable<AgentEvent>): Promise<Completion> {
    const gaiaEvents: NonNullable<Completion["gaia_events"]> = [];
    let lastText = "";
    for await (const event of events) {
      this.#report.add(event);
      if (event.type === "text") lastText += event.text;
      else if (event.type === "step" || event.type === "retry") lastText = "";
      if (event.type !== "tool_output" && event.type !== "progress") gaiaEvents.push(...this.#toGaiaEvents(event));
      if (event.type !== "turn_end") continue;
      // A guided turn that was denied has no answer, but has shown the command or script.
      const answer = event.error ? lastText : event.answer;
      const content = [answer, this.#footer(event)].filter(Boolean).join("\n\n");
      const choice = {
        index: 0,
        message: { role: "assistant" as const, content },
        finish_reason: finishReason(event),
      };
      const extra = { ...this.#report.fields(event), ...(this.#chat.body.gaia_events && { gaia_events: gaiaEvents }) };
      return { ...this.#commonFields, object: "chat.completion", choices: [choice], usage: usageOf(event), ...extra };
    }
    throw new Error("The turn stopped without saying how it ended.");
  }

  /** Nothing is yielded before there is something to say, so that an early failure can still set the HTTP status. */
  async *chunks(events: AsyncIterable<AgentEvent>, deltas: Deltas): AsyncGenerator<Chunk, void> {
    const head = (): Omit<Chunk, "choices"> => ({ ...this.#commonFields, object: "chat.completion.chunk" });
    let role: Delta = { role: "assistant" };
    const chunk = (delta: Delta, finish: string | null = null): Chunk => {
      const choice = { index: 0, delta: { ...role, ...delta }, finish_reason: finish };
      role = {};
      return { ...head(), choices: [choice] };
    };
    for await (const event of events) {
      this.#report.add(event);
      for (const gaiaEvent of this.#toGaiaEvents(event)) yield { ...chunk({}), gaia_event: gaiaEvent };
      // This throws if the turn failed, which matters more than an error from `deltas` below.
      const finish = event.type === "turn_end" ? finishReason(event) : null;
      for (const delta of deltas.from(event)) yield chunk(delta);
      if (event.type !== "turn_end") continue;
      const footer = this.#footer(event);
      if (footer !== "") yield chunk(deltas.footer(footer));
      yield { ...chunk({}, finish), ...this.#report.fields(event) };
      if (this.#chat.body.stream_options?.include_usage) yield { ...head(), choices: [], usage: usageOf(event) };
    }
  }

  /** A footer would make JSON invalid, so under `response_format` the warnings are only in `gaia_notices`. */
  #footer(end: TurnEnd): string {
    return this.#chat.schema ? "" : this.#report.footer(end);
  }

  /** The agent's calls are never sent as `tool_calls`, which would ask the client to run them. */
  #toGaiaEvents(event: AgentEvent): { type: string; [field: string]: unknown }[] {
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

/** Throws if the turn failed. A denied call is not a failure of the server or the model, so it does not count. */
function finishReason(end: TurnEnd): "stop" | "length" {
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
