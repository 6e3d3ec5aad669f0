import {
  type ChatModel,
  type ChatRequest,
  ModelError,
  type ModelEvent,
  type ModelInfo,
  type ModelListing,
  type PrepareOptions,
} from "@gaia/core";
import type { PreferredModel } from "./config.ts";

/** The model that a project or a resumed session asks for if that is ready, and else the usual one, with a warning. */
export class PreferringModel implements ChatModel {
  readonly #preference: PreferredModel;
  readonly #preferred: ChatModel;
  readonly #usual: ChatModel;
  /** Set once one of the two has worked. */
  #chosen: ChatModel | undefined;

  constructor(preference: PreferredModel, preferred: ChatModel, usual: ChatModel) {
    this.#preference = preference;
    this.#preferred = preferred;
    this.#usual = usual;
  }

  get id(): string {
    return (this.#chosen ?? this.#preferred).id;
  }

  async prepare(options: PrepareOptions = {}): Promise<ModelInfo> {
    if (this.#chosen === this.#usual) return this.#usual.prepare(options);
    const withoutDownload = { ...options, confirmDownload: undefined };
    if (this.#chosen) return this.#chosen.prepare(withoutDownload);
    const result = await this.#tryPreferred(withoutDownload);
    if (typeof result !== "string") {
      this.#chosen = this.#preferred;
      return result;
    }
    const info = await this.#usual.prepare(options);
    this.#chosen = this.#usual;
    const { name, source } = this.#preference;
    const message = `${source} asks for the model ${name}, but ${result}; ${this.id} is used. --model chooses another.`;
    options.onEvent?.({ type: "notice", level: "warning", message });
    return info;
  }

  async *stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent> {
    if (!this.#chosen) await this.prepare({ signal });
    yield* (this.#chosen ?? this.#usual).stream(request, signal);
  }

  async list(signal?: AbortSignal, onEvent?: PrepareOptions["onEvent"]): Promise<ModelListing[]> {
    return (await (this.#chosen ?? this.#usual).list?.(signal, onEvent)) ?? [];
  }

  async close(): Promise<void> {
    await Promise.all([this.#preferred.close?.(), this.#usual.close?.()]);
  }

  /** Loads the preferred model, or says why it is not to be used. */
  async #tryPreferred(options: PrepareOptions): Promise<ModelInfo | string> {
    const { name, mayBeRemote } = this.#preference;
    try {
      if (!mayBeRemote) {
        const models = (await this.#preferred.list?.(options.signal, options.onEvent)) ?? [];
        const listed = models.find(({ id }) => id === name || id === `${name}:latest`);
        if (!listed) return "the server does not list it";
        if (listed.remote) return "it runs in the cloud";
        if (!listed.downloaded) return "it is not downloaded";
      }
      return await this.#preferred.prepare(options);
    } catch (error) {
      const code = error instanceof ModelError ? error.code : undefined;
      if (code === "download_declined") return "it is not downloaded";
      if (code === "model_not_found") return "it is not to be found";
      if (code === "unreachable") return "no server answers";
      throw error;
    }
  }
}
