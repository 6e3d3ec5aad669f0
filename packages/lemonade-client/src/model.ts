import {
  type ChatModel,
  type ChatRequest,
  ModelError,
  type ModelEvent,
  type ModelInfo,
  type ModelListing,
  type ModelSupport,
  type PrepareOptions,
  withCallsAsText,
} from "@gaia/core";
import { parseAddress } from "./address.ts";
import type { Backend, Served, Steps, Wanted } from "./backend.ts";
import { DEFAULT_BASE_URL, DEFAULT_CONTEXT_SIZE, DEFAULT_MODEL, DEFAULT_STALL_TIMEOUT_MS } from "./defaults.ts";
import { discover } from "./discover.ts";
import { toolsUnsupported } from "./errors.ts";
import { Transport } from "./transport.ts";

const MAX_STALL_TIMEOUT_MS = 86_400_000;

/** An empty string counts as not given. */
export interface LemonadeModelOptions {
  /** As users type it: `localhost:8080` is enough. */
  baseUrl?: string;
  model?: string;
  apiKey?: string;
  /** The window to load the model with on Lemonade, and to assume of a server that does not tell its own. */
  contextSize?: number;
  /** The silence in mid-reply after which the model is given up; a minute by default. Other waits are multiples. */
  stallTimeoutMs?: number;
}

/** A model on Lemonade Server, or on any other OpenAI-compatible server. */
export class LemonadeModel implements ChatModel {
  readonly #baseUrl: string;
  readonly #apiKey: string | undefined;
  readonly #wanted: Wanted;
  readonly #stallTimeoutMs: number;
  #backend: Backend | undefined;
  #served: Served | undefined;
  #measured: ModelSupport | undefined;

  constructor(options: LemonadeModelOptions = {}) {
    const {
      baseUrl,
      model,
      apiKey,
      contextSize = DEFAULT_CONTEXT_SIZE,
      stallTimeoutMs = DEFAULT_STALL_TIMEOUT_MS,
    } = options;
    if (!(stallTimeoutMs > 0 && stallTimeoutMs <= MAX_STALL_TIMEOUT_MS)) {
      throw new RangeError(`The stall timeout must be above zero and at most a day, not ${stallTimeoutMs} ms.`);
    }
    if (!Number.isSafeInteger(contextSize) || contextSize <= 0) {
      throw new RangeError(`The context size must be a whole number of tokens above zero, not ${contextSize}.`);
    }
    this.#baseUrl = baseUrl?.trim() || DEFAULT_BASE_URL;
    this.#apiKey = apiKey;
    this.#stallTimeoutMs = stallTimeoutMs;
    this.#wanted = { model: model?.trim() || undefined, contextSize };
  }

  /** After `prepare`, the id that the server knows the model by. */
  get id(): string {
    return this.#served?.model ?? this.#wanted.model ?? DEFAULT_MODEL;
  }

  async prepare({ signal, onEvent, confirmDownload }: PrepareOptions = {}): Promise<ModelInfo> {
    const steps = this.#ready(this.#transport(signal), confirmDownload);
    const { contextSize, engine, parameters, supports = {} } = await this.#complete(steps, signal, onEvent);
    return { contextSize, engine, ...(parameters && { parameters }), supports };
  }

  async *stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent> {
    const transport = this.#transport(signal);
    try {
      // Lemonade would load an evicted model by itself, but silently, and even download a deleted one.
      const served = (this.#backend?.evicts === false && this.#served) || (yield* this.#ready(transport));
      const { chat } = await import("./chat.ts");
      if (request.tools?.length && served.supports?.tools === false) throw toolsUnsupported(served.model);
      const { prefill, ...rest } = served.supports?.callsInHistory === false ? withCallsAsText(request) : request;
      const continues = prefill && served.supports?.prefill;
      yield* chat(transport, served, continues ? { ...rest, prefill, thinking: false, requireTool: false } : rest);
    } catch (error) {
      throw this.#failed(error, signal);
    }
  }

  async list(signal?: AbortSignal): Promise<ModelListing[]> {
    return this.#complete(this.#list(this.#transport(signal)), signal);
  }

  #transport(signal: AbortSignal | undefined): Transport {
    signal?.throwIfAborted();
    return new Transport(parseAddress(this.#baseUrl, this.#apiKey), this.#stallTimeoutMs, signal);
  }

  async *#ready(transport: Transport, confirmDownload?: PrepareOptions["confirmDownload"]): Steps<Served> {
    // Other servers are restarted to change their model, so they may be loading again.
    const backend = this.#backend?.evicts ? this.#backend : yield* discover(transport, this.#wanted);
    this.#backend = backend;
    const served = yield* backend.ready(transport, confirmDownload);
    if (served.needsProbe) {
      const { probeTemplate } = await import("./probe.ts");
      this.#measured ??= await probeTemplate(transport, served);
      served.supports = { ...served.supports, ...this.#measured };
    }
    const { warning } = served;
    const isNew = warning !== this.#served?.warning;
    this.#served = served;
    if (warning && isNew) yield { type: "notice", level: "warning", message: warning };
    return served;
  }

  async *#list(transport: Transport): Steps<ModelListing[]> {
    const backend = this.#backend ?? (yield* discover(transport, this.#wanted));
    return backend.list(transport);
  }

  async #complete<Result>(
    steps: Steps<Result>,
    signal: AbortSignal | undefined,
    onEvent?: PrepareOptions["onEvent"],
  ): Promise<Result> {
    try {
      for (let step = await steps.next(); ; step = await steps.next()) {
        if (step.done) return step.value;
        onEvent?.(step.value);
      }
    } catch (error) {
      // Hangs up on a download if it was `onEvent` that threw.
      await steps.return(undefined as never);
      throw this.#failed(error, signal);
    }
  }

  #failed(error: unknown, signal: AbortSignal | undefined): unknown {
    if (signal?.aborted) return signal.reason;
    // What comes back at this address may be another server.
    if (error instanceof ModelError && error.code === "unreachable") this.#backend = undefined;
    return error;
  }
}
