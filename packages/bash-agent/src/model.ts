import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type ChatModel,
  type ChatRequest,
  ModelError,
  type ModelEvent,
  type ModelInfo,
  type ModelListing,
  type PrepareOptions,
  withCallRescue,
} from "@gaia/core";
import { EmbeddedModel, isEmbeddedModelName, isEngineInstalled } from "@gaia/embedded-model";
import { LemonadeModel } from "@gaia/lemonade-client";
import type { Config } from "./config.ts";

/** The model that the settings ask for. Nothing is contacted or loaded until it is first used. */
export function createModel(config: Config): ChatModel {
  const { baseUrl, apiKey, model, contextSize, stallTimeoutMs, dataFolder } = config;
  const modelsFolder = join(dataFolder, "models");
  const cacheFolder = join(dataFolder, "cache", "prompts");
  const embedded = (): ChatModel =>
    new EmbeddedModel({ model, contextSize, stallTimeoutMs, modelsFolder, cacheFolder });
  if (model !== undefined && isEmbeddedModelName(model)) {
    // llama-server calls its model by the file's name, and /model offers that.
    const isServers =
      baseUrl !== undefined && !/[/\\:]/.test(model) && ![model, join(modelsFolder, model)].some(existsSync);
    if (!isServers) return withCallRescue(embedded());
  }
  const server = new LemonadeModel({ baseUrl, apiKey, model, contextSize, stallTimeoutMs });
  // Whoever names a server or one of its models does not want another in its place.
  const mayFallBack = baseUrl === undefined && model === undefined;
  return withCallRescue(mayFallBack ? new FallbackModel(server, embedded) : server);
}

/** The server's model if the server answers, else the embedded one. The first that works is kept. */
class FallbackModel implements ChatModel {
  readonly #embedded: () => ChatModel;
  #current: ChatModel;
  #fallback: ChatModel | undefined;
  #settled = false;

  constructor(server: ChatModel, embedded: () => ChatModel) {
    this.#current = server;
    this.#embedded = embedded;
  }

  get id(): string {
    return this.#current.id;
  }

  async prepare(options: PrepareOptions = {}): Promise<ModelInfo> {
    const info = await this.#current.prepare(options).catch((error: unknown) => {
      const absent = error instanceof ModelError && error.code === "unreachable";
      if (this.#settled || !absent || !isEngineInstalled()) throw error;
      return this.#fallBack(error, options);
    });
    this.#settled = true;
    return info;
  }

  stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent> {
    return this.#current.stream(request, signal);
  }

  async list(signal?: AbortSignal): Promise<ModelListing[]> {
    return (await this.#current.list?.(signal)) ?? [];
  }

  async close(): Promise<void> {
    await this.#fallback?.close?.();
  }

  async #fallBack(unreachable: ModelError, options: PrepareOptions): Promise<ModelInfo> {
    this.#fallback ??= this.#embedded();
    const message = `No model server answers; trying the embedded engine with ${this.#fallback.id}.`;
    options.onEvent?.({ type: "notice", level: "info", message });
    const info = await this.#fallback.prepare(options).catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
      const embedded =
        error.code === "download_declined"
          ? "Or let the embedded engine download its model."
          : `As for the embedded engine: ${error.message}`;
      throw new ModelError(error.code, `${unreachable.message} ${embedded}`, { cause: error });
    });
    this.#current = this.#fallback;
    return info;
  }
}
