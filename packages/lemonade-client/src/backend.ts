import type { ModelInfo, ModelListing, NoticeEvent, PrepareOptions, ProgressEvent } from "@gaia/core";
import type { Transport } from "./transport.ts";

/** What the user asked for. No model means the default, or else the only one. */
export interface Wanted {
  model: string | undefined;
  contextSize: number;
}

/** A model that is ready, and how to talk to it. */
export interface Served extends ModelInfo {
  model: string;
  api: string;
  dialect: "llama.cpp" | "vllm" | "ollama" | "openai";
  /** The size that Lemonade should load the model at again, if it is evicted. */
  loadSize?: number;
  /** Whether the server does not tell what the template does with tools, but its token counts would. */
  needsProbe?: boolean;
  parallelCalls?: boolean;
  /** Whether the server is known to send nothing while the model writes a tool call. */
  holdsCalls?: boolean;
  /** How it differs from what was asked for. */
  warning?: string;
}

/** Work that reports as it goes. */
export type Steps<Result> = AsyncGenerator<ProgressEvent | NoticeEvent, Result>;

/** The part of a server that the OpenAI API does not cover. */
export interface Backend {
  /** Whether a model can leave memory, or the disk, between two requests of one turn. */
  readonly evicts: boolean;
  ready(transport: Transport, confirmDownload?: PrepareOptions["confirmDownload"]): Steps<Served>;
  list(transport: Transport): Promise<ModelListing[]>;
}
