import { homedir } from "node:os";
import { join, resolve } from "node:path";
import {
  type ChatModel,
  type ChatRequest,
  describeError,
  eventStream,
  ModelError,
  type ModelEvent,
  type ModelInfo,
  type ModelListing,
  type PrepareOptions,
} from "@gaia/core";
import { requireEngine } from "./engine/installed.ts";
import type { Engine, EngineSettings } from "./engine/load.ts";
import { listModels, obtainModel } from "./files/model-files.ts";
import { DEFAULT_EMBEDDED_MODEL } from "./files/model-name.ts";
import { JobQueue, type QueuedJob } from "./job-queue.ts";

export interface EmbeddedModelOptions {
  /** `file.gguf`, `hf:user/repo:quant` or `hf:user/repo/file.gguf`. */
  model?: string;
  /** The window to ask for, in tokens. The model's trained length and the free memory may make it smaller. */
  contextSize?: number;
  /** Where downloads are kept; `~/.gaia/models` by default. */
  modelsFolder?: string;
  /** Where the state after a request's `sharedMessages` is kept between runs. Without it, nothing is kept. */
  cacheFolder?: string;
  /** The most that `cacheFolder` may hold; 1 GiB by default. */
  maxCacheBytes?: number;
  /** CPU threads; by default one for each physical core, leaving one CPU free where there are more than four. */
  threads?: number;
  /** The silence in mid-reply after which the engine is given up; a minute by default. Other waits follow it. */
  stallTimeoutMs?: number;
  /** Read for `HF_ENDPOINT`, `HF_TOKEN` and the place of the saved token; `process.env` by default. */
  env?: NodeJS.ProcessEnv;
}

const DEFAULT_CONTEXT_SIZE = 16_384;
const DEFAULT_MAX_CACHE_BYTES = 2 ** 30;
const DEFAULT_STALL_TIMEOUT_MS = 60_000;
const MAX_STALL_TIMEOUT_MS = 86_400_000;
/** In stall timeouts: the wait for one step of loading, or for one batch of the prompt. */
const SLOW_STEP = 5;

/** A GGUF model run inside this process by node-llama-cpp. */
export class EmbeddedModel implements ChatModel {
  readonly id: string;
  readonly #settings: EngineSettings;
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #stallTimeoutMs: number;
  readonly #jobs = new JobQueue();
  #engine: Engine | undefined;

  constructor(options: EmbeddedModelOptions = {}) {
    this.id = options.model ?? DEFAULT_EMBEDDED_MODEL;
    const {
      contextSize = DEFAULT_CONTEXT_SIZE,
      threads,
      cacheFolder,
      maxCacheBytes = DEFAULT_MAX_CACHE_BYTES,
      stallTimeoutMs = DEFAULT_STALL_TIMEOUT_MS,
    } = options;
    if (!(stallTimeoutMs > 0 && stallTimeoutMs <= MAX_STALL_TIMEOUT_MS)) {
      throw new RangeError(`The stall timeout must be above zero and at most a day, not ${stallTimeoutMs} ms.`);
    }
    requireCount("context size", contextSize);
    requireCount("cache's size", maxCacheBytes);
    if (threads !== undefined) requireCount("number of threads", threads);
    const savedPrompts = cacheFolder ? { folder: resolve(cacheFolder), maxBytes: maxCacheBytes } : undefined;
    this.#settings = { contextSize, threads, savedPrompts };
    this.#folder = resolve(options.modelsFolder ?? join(homedir(), ".gaia", "models"));
    this.#env = options.env ?? process.env;
    this.#stallTimeoutMs = stallTimeoutMs;
  }

  async prepare(options: PrepareOptions = {}): Promise<ModelInfo> {
    options.signal?.throwIfAborted();
    const engine = this.#engine ?? (await this.#jobs.run(options.signal, (job) => this.#load(job, options)));
    return engine.info;
  }

  async *stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent> {
    // The engine runs ahead of the consumer, so that a slow consumer cannot hold up the queue.
    const events = eventStream<ModelEvent>(async (emit, stop) => {
      await this.#jobs
        .run(stop, (job) => this.#reply(request, job, emit))
        .catch((error) => {
          if (!stop.aborted) throw error;
        });
    }, signal);
    for await (const event of events) {
      if (signal?.aborted) break;
      yield event;
    }
    signal?.throwIfAborted();
  }

  /** The models on disk: the one in use, and those in the models folder. */
  list(): Promise<ModelListing[]> {
    return listModels(this.id, this.#folder);
  }

  /** Ends the work under way and frees the model's memory. A later call loads the model again. */
  close(): Promise<void> {
    return this.#jobs.drain(new ModelError("server_error", `${this.id} was closed while it was working.`), async () => {
      const engine = this.#engine;
      this.#engine = undefined;
      await engine?.dispose();
    });
  }

  async #load({ signal, expect }: QueuedJob, options: PrepareOptions): Promise<Engine> {
    if (this.#engine) return this.#engine;
    // Before any download, which would be of no use without the engine.
    requireEngine();
    const stallTimeoutMs = this.#stallTimeoutMs;
    const path = await obtainModel(this.id, this.#folder, this.#env, { ...options, signal, stallTimeoutMs });
    options.onEvent?.({ type: "progress", phase: "load", message: `Loading ${this.id}` });
    const { loadEngine } = await import("./engine/load.ts");
    const loading = (): void => expect(SLOW_STEP * stallTimeoutMs, `The loading of ${this.id} made no progress`);
    loading();
    this.#engine = await loadEngine(path, this.#settings, signal, loading);
    if (this.#engine.gpuFailure) {
      const message = `${this.id} runs on the CPU, as it could not be loaded on the GPU (${this.#engine.gpuFailure}).`;
      options.onEvent?.({ type: "notice", level: "warning", message });
    }
    const granted = this.#engine.info.contextSize;
    const asked = this.#settings.contextSize;
    if (granted < asked) {
      const limit = granted < this.#engine.model.trainContextSize ? "the free memory allows" : "it was trained for";
      const message = `${this.id} has a window of ${granted} tokens, not ${asked}: that is all that ${limit}.`;
      options.onEvent?.({ type: "notice", level: "info", message });
    }
    return this.#engine;
  }

  async #reply(request: ChatRequest, job: QueuedJob, emit: (event: ModelEvent) => void): Promise<void> {
    const engine = await this.#load(job, { onEvent: emit });
    const { generate } = await import("./engine/generate.ts");
    const reading = (): void => job.expect(SLOW_STEP * this.#stallTimeoutMs, `${this.id} did not begin its reply`);
    const writing = (): void => job.expect(this.#stallTimeoutMs, `${this.id} was silent in mid-reply`);
    const report = (event: ModelEvent): void => {
      if (event.type === "progress") reading();
      emit(event);
    };
    try {
      reading();
      await generate(engine, request, job.signal, report, writing);
    } catch (cause) {
      if (cause instanceof ModelError) throw cause;
      if (engine.info.device !== "CPU" && !job.signal.aborted) {
        // A driver may take the weights and then fail at the first batch. The next request loads them again.
        this.#settings.cpuOnly = true;
        this.#engine = undefined;
        await engine.dispose();
        const message = `The GPU failed (${describeError(cause)}), so the CPU is used from now on.`;
        throw new ModelError("server_error", message, { cause, retryable: true });
      }
      throw new ModelError("server_error", `The embedded engine failed: ${describeError(cause)}`, { cause });
    }
  }
}

function requireCount(what: string, value: number): void {
  if (Number.isSafeInteger(value) && value >= 1) return;
  throw new RangeError(`The ${what} must be a positive whole number, not ${value}.`);
}
