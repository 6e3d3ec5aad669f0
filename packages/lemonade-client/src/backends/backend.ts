import type { ChatRequest, Device, ModelListing, ModelSupport, Usage } from "@gaia/core";
import type { ChatCompletionCreateParamsStreaming } from "openai/resources/chat/completions";
import type { ErrorPatterns } from "../errors.ts";
import type { Served, Steps, Wanted } from "../server.ts";
import type { Answer, Transport } from "../transport.ts";

export type ChatBody = ChatCompletionCreateParamsStreaming;

/** What a backend tells of one model. */
export type ModelDetails = Partial<Omit<Served, "api" | "backend" | "engine">>;

/** A backend that is reached without Lemonade. */
export interface Endpoint {
  transport: Transport;
  api: string;
  /** What its `/models` lists. */
  entries: unknown[];
}

/** A reply's usage, with the window if the backend reports that too. */
export interface Counts {
  usage: Usage;
  window?: number;
}

/** The ways of one program that runs models. Lemonade passes requests and replies on, so they hold behind it too. */
export interface Backend {
  name: string;
  /** What holds for all its models. */
  supports: ModelSupport;
  /** If not, the reply is ended at a stop sequence here. */
  obeysStop: boolean;
  obeysToolChoice: boolean;
  /** Whether it can hold a reply to a JSON Schema. */
  obeysJsonSchema?: true;
  /** Whether a call is sent while it is written, or only once it is whole. Left out if that is not known. */
  calls?: "streamed" | "held";
  /** Where it looks for an earlier reply's thoughts. By default `reasoning_content`. */
  reasoningFields?: readonly string[];
  /** The request fields that turn thinking on or off. Left out if it has none. */
  thinking?(on: boolean): object;
  /** Request fields of its own. */
  fields?(request: ChatRequest, served: Served): object;

  /** Corrects the usage that was read by OpenAI's rules from what the backend `reported`. */
  count?(usage: Usage, reported: unknown): Counts;
  /** Whether a reply met its cap or the window, for a backend that does not always say so. */
  ranOut?(usage: Usage, limits: { window: number; maxTokens: number }): boolean;
  /** Whether a reply that has come as far as its usage is whole, even with no finish reason. */
  omitsFinish?: boolean;
  /** Whether it shortens a prompt that does not fit, in place of refusing it. */
  cutsPrompts?: boolean;
  /** Sends a request in a way that is refused if it does not fit. */
  tryWhole?(transport: Transport, body: ChatBody): Promise<Answer>;
  /** Whether it refuses a cap on the reply that reaches beyond the window. */
  capMustFit?: boolean;
  /** Whether an error in mid-reply just ends the stream. */
  hidesErrors?: boolean;
  errors: ErrorPatterns;

  /** The device, where the model's name is enough to tell it. */
  deviceOf?(model: string): Device | undefined;
  /** For a backend that Lemonade can run. */
  lemonade?: {
    recipe: string;
    /** What to make of a model without the `tool-calling` label. Left out if an error will tell. */
    unlabelled?: "probe" | "no tools";
    ignoresLoadSize?: boolean;
    /** What more can be learnt from a model's entry in `/health`. Asked once for each load. */
    describe?(loaded: unknown, transport: Transport): Promise<ModelDetails>;
  };
  direct: {
    recognise(endpoint: Endpoint): Promise<boolean>;
    /** Its models for chat. */
    list(endpoint: Endpoint): Promise<ModelListing[]>;
    /** Loads the model if that is needed to know its window. */
    open(endpoint: Endpoint, model: string, wanted: Wanted): Steps<ModelDetails> | Promise<ModelDetails>;
    /** Whether its only model answers whatever a request names. */
    ignoresName?: boolean;
  };
}
