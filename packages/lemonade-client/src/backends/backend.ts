import type {
  ChatRequest,
  Device,
  ModelInfo,
  ModelListing,
  ModelSupport,
  NoticeEvent,
  ProgressEvent,
  Usage,
} from "@gaia/core";
import type { ChatCompletionCreateParamsStreaming } from "openai/resources/chat/completions";
import type { ErrorPatterns } from "../errors.ts";
import type { Answer, Transport } from "../transport.ts";

export type ChatBody = ChatCompletionCreateParamsStreaming;

/** What the user asked for. What is undefined is left to the server's own set-up. */
export interface RequestedModel {
  model: string | undefined;
  contextSize: number | undefined;
}

/** A model that is loaded and ready, and how to talk to it. */
export interface ServedModel extends Omit<ModelInfo, "backend"> {
  model: string;
  api: string;
  backend: Backend;
  /** The size that Lemonade should load the model at again, if it is evicted. */
  loadSize?: number;
  /** Whether the server does not tell what the template does with tools, but its token counts would. */
  needsProbe?: boolean;
  parallelCalls?: boolean;
  /** How it differs from what was asked for. */
  warning?: string;
}

/** An operation that yields progress events, and then returns its result. */
export type Steps<Result> = AsyncGenerator<ProgressEvent | NoticeEvent, Result>;

/** What a backend tells of one model. */
export type ModelDetails = Partial<Omit<ServedModel, "api" | "backend" | "engine">>;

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

/**
 * The quirks of one program that runs models. Lemonade passes requests and replies through, so they apply behind it
 * too.
 */
export interface Backend {
  name: string;
  /** What holds for all its models. */
  supports: ModelSupport;
  /** Whether it honours `stop`. If not, the client cuts the reply at a stop sequence itself. */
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
  fields?(request: ChatRequest, served: ServedModel): object;

  /** Corrects the usage that was read by OpenAI's rules from what the backend `reported`. */
  count?(usage: Usage, reported: unknown): Counts;
  /** Whether a reply hit its token limit or the window, for a backend that does not always report `length`. */
  ranOut?(usage: Usage, limits: { window: number; maxTokens: number }): boolean;
  /** Whether a reply that has come as far as its usage is whole, even with no finish reason. */
  omitsFinish?: boolean;
  /** Whether it shortens a prompt that does not fit, in place of refusing it. */
  cutsPrompts?: boolean;
  /** Sends a trial request that is refused, rather than truncated, if the prompt does not fit. */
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
    /**
     * How to treat a model without the `tool-calling` label. Left out if the backend reports an error for such a model.
     */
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
    open(endpoint: Endpoint, model: string, wanted: RequestedModel): Steps<ModelDetails> | Promise<ModelDetails>;
    /** Whether its only model answers whatever a request names. */
    ignoresName?: boolean;
  };
}
