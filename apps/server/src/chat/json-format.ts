import {
  type AgentEvent,
  type Answer,
  askAside,
  type Conversation,
  clipToTokens,
  describeError,
  type JsonSchema,
  mainCode,
  type SendOptions,
  type Turn,
  type TurnEnd,
  TurnError,
} from "@gaia/core";
import { Ajv, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { ApiError } from "../errors.ts";
import { turnError } from "./turn-report.ts";

const TRIES = 2;

/** Makes an answer fit the JSON Schema of `response_format`. */
export class JsonFormat {
  readonly #schema: JsonSchema;
  readonly #validate: ValidateFunction;

  /** Throws a 400 for a schema that cannot be used, before any command has run. */
  constructor(schema: JsonSchema) {
    this.#schema = schema;
    try {
      const { $schema: draft, $async: _, ...rules } = schema;
      const Checker = /draft-0\d/.test(String(draft)) ? Ajv : Ajv2020;
      this.#validate = new Checker({ strict: false, validateFormats: false, logger: false }).compile(rules);
    } catch (error) {
      throw invalidSchema(error);
    }
  }

  /** The instruction that asks a model for this format. */
  get instruction(): string {
    return `Reply with JSON alone, which must match this JSON Schema:\n${JSON.stringify(this.#schema)}`;
  }

  /**
   * Passes on a turn's events, but replaces its text with the answer as JSON. A model that is held to a schema cannot
   * call tools, so the turn runs freely, and an answer that does not fit is rewritten in the `restating` conversation.
   */
  async *apply(
    events: AsyncIterable<AgentEvent>,
    question: string,
    restating: Conversation,
    options: SendOptions,
  ): AsyncIterable<AgentEvent> {
    const first = yield* withoutText(events);
    // The JSON cannot say that calls were denied, so a program would take it for a complete result.
    if (first.denied) throw turnError({ ...first, error: { code: "denied", message: "The work is not finished." } });
    if (first.outcome !== "answered") return yield first;
    const second = yield* withoutText(restating.run((turn) => this.#restate(turn, question, first.answer), options));
    if (second.outcome === "answered") yield { type: "text", text: second.answer };
    const sum = (count: "promptTokens" | "completionTokens" | "cachedTokens"): number =>
      first.usage[count] + second.usage[count];
    const usage = {
      promptTokens: sum("promptTokens"),
      completionTokens: sum("completionTokens"),
      cachedTokens: sum("cachedTokens"),
    };
    yield { ...second, usage };
  }

  async #restate(turn: Turn, question: string, answer: string): Promise<Answer> {
    let json = extractJson(answer);
    let fault = this.#validationError(json);
    for (let tries = 0; fault !== undefined; tries++) {
      if (tries === TRIES) {
        throw new TurnError("check_failed", `The model's answer does not fit response_format: ${fault}`);
      }
      const { contextSize } = await turn.prepare();
      const content = [
        `The request:\n${clipToTokens(question, contextSize / 5)}`,
        `The answer:\n${clipToTokens(answer, contextSize / 3)}`,
        `Give that answer as JSON, and add no facts. ${this.instruction}`,
        ...(tries > 0 ? [`Avoid this fault: ${fault}`] : []),
      ].join("\n\n");
      const request = { messages: [{ role: "user" as const, content }], jsonSchema: this.#schema };
      const reply = await askAside(turn, { ...request, thinking: false, stop: undefined });
      json = extractJson(reply.text);
      if (reply.finish === "length") return { text: json, truncated: true };
      fault = this.#validationError(json);
    }
    return { text: json };
  }

  #validationError(json: string): string | undefined {
    let value: unknown;
    try {
      value = JSON.parse(json);
    } catch {
      return "it is not JSON.";
    }
    if (this.#validate(value)) return undefined;
    const [fault] = this.#validate.errors ?? [];
    return `#${fault?.instancePath} ${fault?.message}.`;
  }
}

function invalidSchema(error: unknown): ApiError {
  const [cause] = describeError(error).split("\n");
  return new ApiError(400, "invalid_request", `response_format: the schema cannot be used: ${cause}`);
}

function extractJson(reply: string): string {
  return (mainCode(reply) ?? reply).trim();
}

async function* withoutText(events: AsyncIterable<AgentEvent>): AsyncGenerator<AgentEvent, TurnEnd> {
  for await (const event of events) {
    if (event.type === "turn_end") return event;
    if (event.type !== "text" && event.type !== "retry") yield event;
  }
  throw new Error("The turn stopped without saying how it ended.");
}
