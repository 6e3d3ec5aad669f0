import { existsSync } from "node:fs";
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
import { join } from "@gaia/core/path";
import { EmbeddedModel, isEmbeddedModelName, isEngineInstalled } from "@gaia/embedded-model";
import { LemonadeModel } from "@gaia/lemonade-client";
import type { Config } from "./config.ts";
import { PreferringModel } from "./preferred-model.ts";

/** The model that the settings ask for. Nothing is contacted or loaded until it is first used. */
export function createModel(config: Config): ChatModel {
  const { preferredModels = [] } = config;
  return preferredModels.reduceRight((usual, preference) => {
    const make = preference.embedded ? embeddedModel : serverModel;
    return new PreferringModel(preference, withCallRescue(make({ ...config, model: preference.name })), usual);
  }, usualModel(config));
}

function usualModel(config: Config): ChatModel {
  const { baseUrl, model } = config;
  const embedded = (): ChatModel => embeddedModel(config);
  if (namesEmbeddedModel(config)) return withCallRescue(embedded());
  const server = serverModel(config);
  // Whoever names a server or one of its models does not want another in its place.
  const mayFallBack = baseUrl === undefined && (model === undefined || suitsBothEngines(model));
  return withCallRescue(mayFallBack ? new FallbackModel(server, embedded, model !== undefined) : server);
}

/** Whether the settings ask for the embedded engine, whatever servers there are. */
export function namesEmbeddedModel({ baseUrl, model, dataFolder }: Config): boolean {
  if (model === undefined || !isEmbeddedModelName(model) || suitsBothEngines(model)) return false;
  // llama-server calls its model by the file's name, and /model offers that.
  return baseUrl === undefined || /[/\\:]/.test(model) || [model, join(dataFolder, "models", model)].some(existsSync);
}

/** Ollama has the same names for what it has pulled from the hub. */
function suitsBothEngines(model: string): boolean {
  return /^(hf|huggingface)\.co\/(?!.*\.gguf$)/i.test(model);
}

/** The model on a server, with nothing to fall back on. */
export function serverModel({ baseUrl, apiKey, model, contextSize, stallTimeoutMs }: Config): ChatModel {
  return new LemonadeModel({ baseUrl, apiKey, model, contextSize, stallTimeoutMs });
}

export function embeddedModel({ model, contextSize, stallTimeoutMs, dataFolder }: Config): EmbeddedModel {
  const [modelsFolder, cacheFolder] = [join(dataFolder, "models"), join(dataFolder, "cache", "prompts")];
  return new EmbeddedModel({ model, contextSize, stallTimeoutMs, modelsFolder, cacheFolder });
}

/** The server's model if the server answers, else the embedded one. The first that works is kept. */
class FallbackModel implements ChatModel {
  readonly #embedded: () => ChatModel;
  /** Whether the model has a name that both engines take, so that a server without it is passed over too. */
  readonly #named: boolean;
  #current: ChatModel;
  #fallback: ChatModel | undefined;
  #settled = false;

  constructor(server: ChatModel, embedded: () => ChatModel, named: boolean) {
    this.#named = named;
    this.#current = server;
    this.#embedded = embedded;
  }

  get id(): string {
    return this.#current.id;
  }

  async prepare(options: PrepareOptions = {}): Promise<ModelInfo> {
    const info = await this.#current.prepare(options).catch((error: unknown) => {
      const absent =
        error instanceof ModelError &&
        (error.code === "unreachable" || (this.#named && error.code === "model_not_found"));
      if (this.#settled || !absent || !isEngineInstalled()) throw error;
      return this.#fallBack(error, options);
    });
    this.#settled = true;
    return info;
  }

  stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent> {
    return this.#current.stream(request, signal);
  }

  async list(signal?: AbortSignal, onEvent?: PrepareOptions["onEvent"]): Promise<ModelListing[]> {
    return (await this.#current.list?.(signal, onEvent)) ?? [];
  }

  async close(): Promise<void> {
    await this.#fallback?.close?.();
  }

  async #fallBack(unreachable: ModelError, options: PrepareOptions): Promise<ModelInfo> {
    this.#fallback ??= this.#embedded();
    const message = `No model server ${this.#named ? "has it" : "answers"}; trying the embedded engine with ${this.#fallback.id}.`;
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
