import type { ModelListing, PrepareOptions } from "@gaia/core";
import type { ModelDetails, RequestedModel, ServedModel, Steps } from "../backends/backend.ts";
import { backendFor } from "../backends/table.ts";
import { DEFAULT_CONTEXT_SIZE, DEFAULT_MODEL } from "../defaults.ts";
import { at, positiveAt, stringAt } from "../json.ts";
import type { Server } from "../server.ts";
import type { Transport } from "../transport.ts";
import { deviceOf, listing, loadedIn, takesTools } from "./catalogue.ts";
import { aliasTarget, chatEntries, entryUrl, lookUp, suitableLoaded } from "./choose-model.ts";

export const LEMONADE = "Lemonade Server";
/** What Lemonade loads a model at when nobody has chosen a size and it cannot measure the memory. */
const FALLBACK_SIZE = 4096;

type Confirm = PrepareOptions["confirmDownload"];

/** Lemonade Server. It downloads and loads models, and is asked to only when that is needed, with the user's settings. */
export class LemonadeServer implements Server {
  readonly name: string = LEMONADE;
  readonly evicts: boolean = true;
  readonly #api: string;
  readonly #wanted: RequestedModel;
  /** The model's catalogue entry when it was last read. */
  #entry: unknown;
  /** The model's name in `/health`, if ours is an alias. */
  #target: string | undefined;
  /**
   * The context size that the model was last accepted with. Asking for more again would empty the prompt cache and gain
   * nothing.
   */
  #size: number | undefined;
  #described: { launch: string; details: ModelDetails } | undefined;
  /** The answer of `/health` that has just identified the server. It stands in for the first request for it. */
  #firstHealth: unknown;

  constructor(api: string, wanted: RequestedModel, health: unknown) {
    this.#firstHealth = health;
    this.#api = api;
    this.#wanted = wanted;
  }

  get #model(): string {
    return stringAt(this.#entry, "id") ?? this.#wanted.model ?? DEFAULT_MODEL;
  }

  async *ready(transport: Transport, confirmDownload?: Confirm): Steps<ServedModel> {
    const inMemory = await this.#inMemory(transport);
    this.#entry ??= yield* this.#choose(transport, inMemory);
    let loaded = await this.#findLoaded(transport, inMemory);
    if (!loaded || (await this.#isTooSmall(transport, loaded))) {
      yield* this.#load(transport, loaded, confirmDownload);
      loaded = await this.#findLoaded(transport, await this.#inMemory(transport));
    }
    const [model, entry, wanted] = [this.#model, this.#entry, this.#wanted.contextSize];
    const backend = backendFor(stringAt(loaded, "recipe") ?? stringAt(entry, "recipe"));
    const launch = JSON.stringify(["pid", "backend_url", "recipe_options"].map((key) => at(loaded, key)));
    if (this.#described?.launch !== launch) {
      this.#described = { launch, details: (await backend.lemonade?.describe?.(loaded, transport)) ?? {} };
    }
    const { details } = this.#described;
    const reportedSize = sizeOf(loaded);
    const loadSize = reportedSize ?? wanted ?? sizeOf(entry) ?? DEFAULT_CONTEXT_SIZE;
    this.#size = loadSize;
    const contextSize = details.contextSize ?? Math.min(loadSize, trainedSize(loaded));
    const tools = takesTools(entry);
    return {
      model,
      name: this.#target,
      api: this.#api,
      engine: `${LEMONADE} at ${transport.address.root}`,
      backend,
      device: deviceOf(entry, loaded),
      ...(!reportedSize && !details.contextSize && { contextAssumed: true }),
      ...details,
      contextSize,
      loadSize,
      supports: { ...backend.supports, ...(tools !== undefined && { tools }) },
      needsProbe: !tools && backend.lemonade?.unlabelled === "probe" && Array.isArray(at(entry, "labels")),
      ...(wanted &&
        contextSize < wanted && {
          warning: `${model} has a context of ${contextSize} tokens here, not the ${wanted} asked for.`,
        }),
    };
  }

  async list(transport: Transport): Promise<ModelListing[]> {
    const [entries, inMemory, system] = await Promise.all([
      chatEntries(transport, this.#api, this.#model),
      this.#inMemory(transport),
      transport.optional(`${this.#api}/system-info`),
    ]);
    return entries.map((entry) => listing(entry, named(inMemory, at(entry, "id")), system));
  }

  async *#choose(transport: Transport, inMemory: unknown[]): Steps<unknown> {
    const { model } = this.#wanted;
    const entry = model ? undefined : await suitableLoaded(transport, this.#api, inMemory);
    if (!entry) return lookUp(transport, this.#api, model);
    yield { type: "notice", level: "info", message: `Using ${at(entry, "id")}, which Lemonade has loaded already.` };
    return entry;
  }

  async #inMemory(transport: Transport): Promise<unknown[]> {
    const known = this.#firstHealth;
    this.#firstHealth = undefined;
    return loadedIn(known ?? (await transport.json(this.#model, `${this.#api}/health`)));
  }

  async #findLoaded(transport: Transport, inMemory: unknown[]): Promise<unknown> {
    const known = named(inMemory, this.#model) ?? named(inMemory, this.#target);
    if (known) return known;
    this.#target = await aliasTarget(transport, this.#api, this.#entry, inMemory);
    return named(inMemory, this.#target);
  }

  /** A size that somebody chose is kept, unless our own user has asked for more. */
  async #isTooSmall(transport: Transport, loaded: unknown): Promise<boolean> {
    const size = sizeOf(loaded);
    // An old version does not tell the size, so only a load of our own makes it known.
    if (size === undefined) return this.#size === undefined;
    if (size >= Math.min(trainedSize(loaded), this.#size ?? Number.POSITIVE_INFINITY)) return false;
    if (backendFor(stringAt(loaded, "recipe")).lemonade?.ignoresLoadSize) return false;
    const { contextSize } = this.#wanted;
    if (contextSize) return size < contextSize;
    if (size !== FALLBACK_SIZE || at(loaded, "pinned") === true) return false;
    return configuredSize(this.#entry, await this.#options(transport)) !== FALLBACK_SIZE;
  }

  async *#load(transport: Transport, loaded: unknown, confirmDownload: Confirm): Steps<void> {
    const [api, model] = [this.#api, this.#model];
    // Read afresh, because a load fetches a model that has been deleted since, without asking.
    const entry = await lookUp(transport, api, model);
    this.#entry = entry;
    const options = await this.#options(transport);
    if (!loaded) {
      const { downloadWhatIsMissing } = await import("./download.ts");
      yield* downloadWhatIsMissing(transport, api, entry, at(options, "effective"), confirmDownload);
    }

    // If Lemonade has a size of its own, none is sent, unless a loaded model has to be reloaded with that size.
    const own = configuredSize(entry, options) ?? measuredSize(options);
    const size = this.#wanted.contextSize ?? this.#size ?? (own ? (loaded ? own : undefined) : DEFAULT_CONTEXT_SIZE);
    yield { type: "progress", phase: "load", message: `Loading ${model}` };
    await transport.json(model, `${api}/load`, {
      // A reload keeps whatever else the model was loaded with, such as the device.
      ...Object(at(loaded, "recipe_options")),
      model_name: model,
      ctx_size: size && Math.min(size, trainedSize(entry)),
    });
  }

  /** The options that a load would use. Older versions do not tell them. */
  #options(transport: Transport): Promise<unknown> {
    return transport.optional(`${entryUrl(this.#api, this.#model)}/options`);
  }
}

function named(inMemory: unknown[], name: unknown): unknown {
  return name === undefined ? undefined : inMemory.find((each) => at(each, "model_name") === name);
}

function sizeOf(described: unknown): number | undefined {
  return positiveAt(described, "recipe_options", "ctx_size");
}

function trainedSize(described: unknown): number {
  return positiveAt(described, "max_context_window") ?? Number.POSITIVE_INFINITY;
}

/** The size that the user has saved for this model, or set for all models. */
function configuredSize(entry: unknown, options: unknown): number | undefined {
  return sizeOf(entry) ?? positiveAt(options, "effective", "ctx_size");
}

/** The size that Lemonade works out from the free memory, if it can measure that. */
function measuredSize(options: unknown): number | undefined {
  const size = positiveAt(options, "resolved_ctx_size");
  return size === FALLBACK_SIZE ? undefined : size;
}
