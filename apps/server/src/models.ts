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

  /** Their names, the configured one first. With no server to ask, it is the only one. */
  async names(): Promise<string[]> {
    const listed = await this.#listed();
    const { model, preferredModels = [] } = this.#config;
    // A project's choice that is not ready here would give way to the user's at its first use.
    const unready = !listed.includes(this.configured.id) && preferredModels[0]?.name === this.configured.id;
    const id = (unready && model) || this.configured.id;
    // Until its first use, a model that nobody named has a default's name, which this server may not have.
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

  /** Requests that arrive together share one question to the server. */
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
