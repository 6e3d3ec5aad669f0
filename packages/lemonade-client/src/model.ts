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
import { type Address, parseAddress } from "./address.ts";
import type { RequestedModel, ServedModel, Steps } from "./backends/backend.ts";
import { GENERIC } from "./backends/generic.ts";
import { DEFAULT_MODEL, DEFAULT_STALL_TIMEOUT_MS } from "./defaults.ts";
import { type Candidate, defaultCandidates, discover } from "./discover.ts";
import { toolsUnsupported } from "./errors.ts";
import { identify } from "./identify.ts";
import { PromptMeter } from "./prompt-meter.ts";
import type { Server } from "./server.ts";
import { Transport } from "./transport.ts";

const MAX_STALL_TIMEOUT_MS = 86_400_000;

/** An empty string counts as not given. */
export interface LemonadeModelOptions {
  /** As users type it: `localhost:8080` is enough. Without it, a server is looked for. */
  baseUrl?: string;
  /** Where to look. By default `defaultCandidates()`. */
  candidates?: readonly Candidate[];
  model?: string;
  apiKey?: string;
  /** The window to load the model with, in place of the server's own choice, and to assume where none is told. */
  contextSize?: number;
  /** The silence in mid-reply after which the model is given up; a minute by default. Other waits are multiples. */
  stallTimeoutMs?: number;
}

/** A model on Lemonade Server, or on any other OpenAI-compatible server. */
export class LemonadeModel implements ChatModel {
  readonly #baseUrl: string | undefined;
  readonly #candidates: readonly Candidate[] | undefined;
  readonly #apiKey: string | undefined;
  readonly #wanted: RequestedModel;
  readonly #stallTimeoutMs: number;
  /** Kept once it is known, so that a conversation never moves to another server. */
  #address: Address | undefined;
  #server: Server | undefined;
  #meter = new PromptMeter();
  #served: ServedModel | undefined;
  #measured: ModelSupport | undefined;

  constructor(options: LemonadeModelOptions = {}) {
    const { baseUrl, model, apiKey, contextSize, stallTimeoutMs = DEFAULT_STALL_TIMEOUT_MS } = options;
    if (!(stallTimeoutMs > 0 && stallTimeoutMs <= MAX_STALL_TIMEOUT_MS)) {
      throw new RangeError(`The stall timeout must be above zero and at most a day, not ${stallTimeoutMs} ms.`);
    }
    if (contextSize !== undefined && (!Number.isSafeInteger(contextSize) || contextSize <= 0)) {
      throw new RangeError(`The context size must be a whole number of tokens above zero, not ${contextSize}.`);
    }
    this.#baseUrl = baseUrl?.trim() || undefined;
    this.#candidates = options.candidates;
    this.#apiKey = apiKey;
    this.#stallTimeoutMs = stallTimeoutMs;
    this.#wanted = { model: model?.trim() || undefined, contextSize };
  }

  /** After `prepare`, the id that the server knows the model by. */
  get id(): string {
    return this.#served?.model ?? this.#wanted.model ?? DEFAULT_MODEL;
  }

  async prepare({ signal, onEvent, confirmDownload }: PrepareOptions = {}): Promise<ModelInfo> {
    const { served } = await this.#complete(this.#ready(signal, confirmDownload), signal, onEvent);
    const { contextSize, engine, contextAssumed, device, name, parameters, supports = {}, sampling } = served;
    const backend = served.backend === GENERIC ? undefined : served.backend.name;
    return { contextSize, engine, contextAssumed, backend, device, name, parameters, supports, sampling };
  }

  async *stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent> {
    signal?.throwIfAborted();
    try {
      // Lemonade would load an evicted model by itself, but silently, and even download a deleted one.
      const { transport, served } =
        this.#server?.evicts === false && this.#served && this.#address
          ? { transport: this.#transport(this.#address, signal), served: this.#served }
          : yield* this.#ready(signal);
      const { chat } = await import("./chat.ts");
      if (request.tools?.length && served.supports?.tools === false) throw toolsUnsupported(served.model);
      const { prefill, ...rest } = served.supports?.callsInHistory === false ? withCallsAsText(request) : request;
      const continues = prefill && served.supports?.prefill;
      const sent = continues ? { ...rest, prefill, thinking: false, requireTool: false } : rest;
      yield* chat(transport, served, this.#meter, sent);
    } catch (error) {
      throw this.#failed(error, signal);
    }
  }

  async list(signal?: AbortSignal, onEvent?: PrepareOptions["onEvent"]): Promise<ModelListing[]> {
    const { transport, server } = await this.#complete(this.#connect(signal), signal, onEvent);
    return server.list(transport).catch((error: unknown) => Promise.reject(this.#failed(error, signal)));
  }

  #transport(address: Address, signal: AbortSignal | undefined): Transport {
    return new Transport(address, this.#stallTimeoutMs, signal);
  }

  async *#connect(signal: AbortSignal | undefined): Steps<{ transport: Transport; server: Server }> {
    signal?.throwIfAborted();
    // Other servers are restarted to change their model, so they are identified afresh.
    let server = this.#server?.evicts ? this.#server : undefined;
    if (this.#baseUrl) this.#address ??= parseAddress(this.#baseUrl, this.#apiKey);
    if (!this.#address) {
      const search = { wanted: this.#wanted, apiKey: this.#apiKey, stallTimeoutMs: this.#stallTimeoutMs, signal };
      const found = yield* discover(this.#candidates ?? defaultCandidates(), search);
      this.#address = found.address;
      server = found.server;
    }
    const transport = this.#transport(this.#address, signal);
    return { transport, server: server ?? (yield* identify(transport, this.#wanted)) };
  }

  async *#ready(
    signal: AbortSignal | undefined,
    confirmDownload?: PrepareOptions["confirmDownload"],
  ): Steps<{ transport: Transport; served: ServedModel }> {
    const { transport, server } = yield* this.#connect(signal);
    this.#server = server;
    const served = yield* server.ready(transport, confirmDownload, this.#served?.model);
    if (served.model !== this.#served?.model) [this.#meter, this.#measured] = [new PromptMeter(), undefined];
    if (served.needsProbe) {
      const { probeTemplate } = await import("./probe.ts");
      this.#measured ??= await probeTemplate(transport, served, this.#meter);
      served.supports = { ...served.supports, ...this.#measured };
    }
    const { window } = this.#meter;
    if (served.contextAssumed && window) Object.assign(served, { contextSize: window, contextAssumed: undefined });
    const { warning } = served;
    const isNew = warning !== this.#served?.warning;
    this.#served = served;
    if (warning && isNew) yield { type: "notice", level: "warning", message: warning };
    return { transport, served };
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
    if (error instanceof ModelError && error.code === "unreachable") this.#server = undefined;
    return error;
  }
}
