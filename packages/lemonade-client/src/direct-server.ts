import type { ModelListing } from "@gaia/core";
import type { Backend, RequestedModel, ServedModel, Steps } from "./backends/backend.ts";
import { GENERIC } from "./backends/generic.ts";
import { DEFAULT_CONTEXT_SIZE, DEFAULT_MODEL } from "./defaults.ts";
import { unchosenModel, unknownModel } from "./errors.ts";
import type { Server } from "./server.ts";
import type { Transport } from "./transport.ts";

/** A backend without Lemonade in front of it. Its window is its own to choose, so it is read, not set. */
export class DirectServer implements Server {
  readonly evicts: boolean = false;
  readonly name: string;
  readonly #backend: Backend;
  readonly #api: string;
  readonly #entries: unknown[];
  readonly #wanted: RequestedModel;

  constructor(backend: Backend, api: string, entries: unknown[], wanted: RequestedModel) {
    this.name = backend.name;
    this.#backend = backend;
    this.#api = api;
    this.#entries = entries;
    this.#wanted = wanted;
  }

  async *ready(transport: Transport, _confirmDownload?: unknown, earlier?: string): Steps<ServedModel> {
    const { root } = transport.address;
    const [backend, api, wanted] = [this.#backend, this.#api, this.#wanted];
    const chosen = this.#choose(await this.list(transport), transport, earlier);
    const opening = backend.direct.open({ transport, api, entries: this.#entries }, chosen, wanted);
    const details = opening instanceof Promise ? await opening : yield* opening;
    const replaced = wanted.model !== undefined && !chosen.toLowerCase().includes(wanted.model.toLowerCase());
    return {
      device: backend.deviceOf?.(chosen),
      ...details,
      model: details.model ?? chosen,
      api,
      backend,
      engine: `${backend.name} at ${root}`,
      contextSize: details.contextSize ?? wanted.contextSize ?? DEFAULT_CONTEXT_SIZE,
      ...(!details.contextSize && { contextAssumed: true }),
      supports: { ...backend.supports, ...details.supports },
      ...(replaced && { warning: `${root} serves only ${chosen}, so it is used for ${wanted.model}.` }),
    };
  }

  async list(transport: Transport): Promise<ModelListing[]> {
    const backend = this.#backend;
    const models = await backend.direct.list({ transport, api: this.#api, entries: this.#entries });
    if (backend === GENERIC) return models;
    return models.map((model) => ({ device: backend.deviceOf?.(model.id), ...model, backend: backend.name }));
  }

  #choose(models: ModelListing[], { address }: Transport, earlier: string | undefined): string {
    const { model: named } = this.#wanted;
    const ids = models.map(({ id }) => id);
    // An unknown server may be a gateway that takes more names than it lists.
    const takesAny = this.#backend === GENERIC;
    if (named !== undefined) {
      const only = this.#backend.direct.ignoresName && ids.length === 1 ? ids[0] : undefined;
      const id = findModel(models, named)?.id ?? only ?? (takesAny ? named : undefined);
      if (id === undefined) throw unknownModel(named, ids, address);
      return id;
    }
    if (takesAny && ids.length === 0) return DEFAULT_MODEL;
    // A conversation leaves the machine only for a model that the user has named.
    const local = models.filter(({ remote }) => !remote);
    const loaded = local.filter((model) => model.loaded);
    const chosen =
      local.find(({ id }) => id === earlier) ??
      loaded.find(({ tools }) => tools) ??
      loaded[0] ??
      findModel(local, DEFAULT_MODEL) ??
      (local.length === 1 ? local[0] : undefined);
    if (!chosen) throw unchosenModel(ids, address);
    return chosen.id;
  }
}

/** The model that a user means by a name. Ollama adds `:latest` to one without a tag. */
export function findModel(models: readonly ModelListing[], name: string): ModelListing | undefined {
  return models.find(({ id }) => id === name) ?? models.find(({ id }) => id === `${name}:latest`);
}
