import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { Chunk, Completion } from "../chat/response.ts";
import { reportFields } from "../chat/turn-report.ts";
import type { StreamFormat } from "../http/server-sent-events.ts";
import type { ResponseRequest } from "./request.ts";

/** A response, as it is sent whole and within a stream's events. */
export const responseObject = z.looseObject({
  id: z.string(),
  object: z.literal("response"),
  created_at: z.int(),
  model: z.string(),
  status: z.enum(["in_progress", "completed", "incomplete", "failed"]),
  output: z.array(z.looseObject({ type: z.string() })).describe("One message. The agent runs its own tools."),
  ...reportFields.shape,
});

type ResponseObject = z.infer<typeof responseObject>;
type FinishDetails = Pick<Completion, "gaia_denied" | "gaia_notices"> & {
  usage?: Completion["usage"];
  cutOff: boolean;
};

/** Turns a chat completion, or its chunks, into the forms of the Responses API. */
export class ResponseReply {
  readonly #request: ResponseRequest;
  readonly #onAnswer: (id: string, answer: string) => void;
  readonly #key = randomUUID().replaceAll("-", "");
  readonly #created = Math.floor(Date.now() / 1000);
  #model = "";
  #sequence = 0;

  constructor(request: ResponseRequest, onAnswer: (id: string, answer: string) => void) {
    this.#request = request;
    this.#onAnswer = onAnswer;
  }

  fromCompletion({ model, choices: [choice], usage, gaia_denied, gaia_notices }: Completion): ResponseObject {
    this.#model = model;
    const details = { usage, gaia_denied, gaia_notices, cutOff: choice?.finish_reason === "length" };
    return this.#finished(choice?.message.content ?? "", details);
  }

  /** The model's thinking is left out: it comes between the message's own parts, which this API cannot show. */
  async *events(chunks: AsyncIterable<Chunk>): AsyncGenerator<object, void> {
    const position = { item_id: `msg_${this.#key}`, output_index: 0, content_index: 0 };
    const details: FinishDetails = { cutOff: false };
    let text: string | undefined;
    for await (const {
      model,
      choices: [choice],
      usage,
      gaia_denied,
      gaia_notices,
    } of chunks) {
      this.#model = model;
      if (text === undefined) {
        text = "";
        yield { type: "response.created", response: this.#response("in_progress") };
        yield { type: "response.in_progress", response: this.#response("in_progress") };
        yield { type: "response.output_item.added", output_index: 0, item: this.#message("in_progress", []) };
        yield { type: "response.content_part.added", ...position, part: textPart("") };
      }
      const delta = choice?.delta.content;
      if (delta) {
        text += delta;
        yield { type: "response.output_text.delta", ...position, delta, logprobs: [] };
      }
      if (choice?.finish_reason)
        Object.assign(details, { gaia_denied, gaia_notices, cutOff: choice.finish_reason === "length" });
      details.usage ??= usage;
    }
    const response = this.#finished(text ?? "", details);
    yield { type: "response.output_text.done", ...position, text, logprobs: [] };
    yield { type: "response.content_part.done", ...position, part: textPart(text ?? "") };
    yield { type: "response.output_item.done", output_index: 0, item: response.output[0] };
    yield { type: `response.${response.status}`, response };
  }

  /** Each event is named and numbered. A failure is sent as two events, since clients differ in which they read. */
  readonly streamFormat: StreamFormat = {
    event: (data) => {
      const { type } = data as { type: string };
      return `event: ${type}\ndata: ${JSON.stringify({ ...data, sequence_number: this.#sequence++ })}\n\n`;
    },
    end: "",
    failure: ({ body: { error } }) => {
      const { code, message } = error;
      const response = { ...this.#response("failed"), error: { code, message } };
      const events = [
        { type: "error", code, message, param: null, error },
        { type: "response.failed", response },
      ];
      return events.map(this.streamFormat.event).join("");
    },
  };

  #finished(text: string, { usage, cutOff, ...report }: FinishDetails): ResponseObject {
    this.#onAnswer(`resp_${this.#key}`, text);
    const status = cutOff ? "incomplete" : "completed";
    return {
      ...this.#response(status),
      output: [this.#message(status, [textPart(text)])],
      incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
      usage: usage && {
        input_tokens: usage.prompt_tokens,
        input_tokens_details: usage.prompt_tokens_details,
        output_tokens: usage.completion_tokens,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: usage.total_tokens,
      },
      ...report,
    };
  }

  #response(status: ResponseObject["status"]): ResponseObject {
    const { instructions, previous_response_id, max_output_tokens, temperature, top_p, text, tool_choice } =
      this.#request;
    const echoed = Object.entries({ instructions, previous_response_id, max_output_tokens, temperature, top_p });
    return {
      id: `resp_${this.#key}`,
      object: "response",
      created_at: this.#created,
      model: this.#model,
      status,
      output: [],
      error: null,
      incomplete_details: null,
      ...Object.fromEntries(echoed.map(([name, value]) => [name, value ?? null])),
      text: { format: text?.format ?? { type: "text" } },
      tool_choice: tool_choice === "none" ? "none" : "auto",
      tools: [],
      parallel_tool_calls: false,
      metadata: {},
    };
  }

  #message(status: string, content: object[]): { type: string; [field: string]: unknown } {
    return { id: `msg_${this.#key}`, type: "message", role: "assistant", status, content };
  }
}

function textPart(text: string): object {
  return { type: "output_text", text, annotations: [], logprobs: [] };
}
