import type { ModelInfo, ModelListing, NoticeEvent, PrepareOptions, ProgressEvent } from "@gaia/core";
import type { Backend } from "./backends/backend.ts";
import type { Transport } from "./transport.ts";

/** What the user asked for. What is undefined is left to the server's own set-up. */
export interface Wanted {
  model: string | undefined;
  contextSize: number | undefined;
}

/** A model that is ready, and how to talk to it. */
export interface Served extends Omit<ModelInfo, "backend"> {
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

/** Work that reports as it goes. */
export type Steps<Result> = AsyncGenerator<ProgressEvent | NoticeEvent, Result>;

/** What listens at an address: Lemonade, which runs backends, or a backend on its own. */
export interface Server {
  /** For people: "Lemonade Server", "Ollama". */
  readonly name: string;
  /** Whether a model can leave memory, or the disk, between two requests of one turn. */
  readonly evicts: boolean;
  /** `earlier` is the model that the conversation has been using. */
  ready(transport: Transport, confirmDownload?: PrepareOptions["confirmDownload"], earlier?: string): Steps<Served>;
  list(transport: Transport): Promise<ModelListing[]>;
}
