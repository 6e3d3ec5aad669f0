import { type Config, namesEmbeddedModel, serverModel } from "@gaia/bash-agent";
import { type ChatModel, withCallRescue } from "@gaia/core";

const LIST_TIMEOUT_MS = 5000;

/** The models that a request can choose from: the configured one, and those that its server has on disk. */
export class Models {
  readonly configured: ChatModel;
  readonly #config: Config;
  /** Undefined with the embedded engine, where a second model would be loaded beside the first. */
  readonly #server: ChatModel | undefined;
  readonly #chosen = new Map<string, ChatModel>();
  #listing: Promise<string[]> | undefined;

  constructor(configured: ChatModel, config: Config) {
    this.configured = configured;
    this.#config = config;
    this.#server = namesEmbeddedModel(config) ? undefined : serverModel(config);
  }

  /** The models' names, the configured one first. Without a server, that is the only one. */
  async names(): Promise<string[]> {
    const listed = await this.#listed();
    const { model, preferredModels = [] } = this.#config;
    // If the project's preferred model is not downloaded, the user's own will answer, so that one is listed.
    const unready = !listed.includes(this.configured.id) && preferredModels[0]?.name === this.configured.id;
    const id = (unready && model) || this.configured.id;
    // If no model is set, `id` is only a default until its first use, and this server may not have it.
    const known = listed.length === 0 || listed.includes(id) || model !== undefined;
    return [...new Set(known ? [id, ...listed] : listed)];
  }

  /** Many clients send a name of their own, such as gpt-4o, so one that is not listed means the configured model. */
  async choose(name: string | null | undefined): Promise<ChatModel> {
    if (!name || name === this.configured.id) return this.configured;
    const id = (await this.#listed()).find((each) => each === name || each === `${name}:latest`);
    if (id === undefined || id === this.configured.id) return this.configured;
    const model = this.#chosen.get(id) ?? withCallRescue(serverModel({ ...this.#config, model: id }));
    this.#chosen.set(id, model);
    return model;
  }

  async close(): Promise<void> {
    await Promise.all([this.configured, this.#server, ...this.#chosen.values()].map((model) => model?.close?.()));
  }

  /** Requests that arrive together share one request for the list. */
  #listed(): Promise<string[]> {
    this.#listing ??= this.#list().finally(() => {
      this.#listing = undefined;
    });
    return this.#listing;
  }

  async #list(): Promise<string[]> {
    // A server that is down is reported by the turn that needs it, or the embedded engine takes its place.
    const all = await this.#server?.list?.(AbortSignal.timeout(LIST_TIMEOUT_MS)).catch(() => []);
    // A request must not start a download, or send the user's files to a cloud service.
    return (all ?? []).filter(({ downloaded, remote }) => downloaded && !remote).map(({ id }) => id);
  }
}
