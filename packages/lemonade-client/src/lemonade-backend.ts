import type { ModelListing, PrepareOptions } from "@gaia/core";
import type { Backend, Served, Steps, Wanted } from "./backend.ts";
import { DEFAULT_MODEL } from "./defaults.ts";
import { serverError, unknownModel } from "./errors.ts";
import { at, listAt, positiveAt, stringAt } from "./json.ts";
import { download } from "./pull.ts";
import type { Transport } from "./transport.ts";

const NOT_FOR_CHAT = /^(embeddings?|reranking|classification|image|audio|transcription|tts|speech)$/;

/** A model in memory, as `/health` describes it. */
interface Loaded {
  loadSize: number | undefined;
  trainedSize: number;
  recipe: string | undefined;
}

/** Lemonade Server: downloads and loads models, and is only asked to when that is needed. */
export class LemonadeBackend implements Backend {
  readonly evicts: boolean = true;
  readonly #api: string;
  readonly #wanted: Wanted;
  #model: string;
  /** The model's catalogue entry when it was last read. */
  #entry: unknown;
  /** What our last load was given. Asking again would empty the prompt cache and gain nothing. */
  #granted: number = Number.POSITIVE_INFINITY;

  constructor(api: string, wanted: Wanted) {
    this.#api = api;
    this.#wanted = wanted;
    this.#model = wanted.model ?? DEFAULT_MODEL;
  }

  async *ready(transport: Transport, confirmDownload?: PrepareOptions["confirmDownload"]): Steps<Served> {
    const { contextSize: wanted } = this.#wanted;
    this.#entry ??= await this.#lookUp(transport);
    const model = this.#model;
    let loaded = await this.#loaded(transport);
    if (!loaded || (loaded.loadSize ?? 0) < Math.min(wanted, loaded.trainedSize, this.#granted)) {
      loaded = yield* this.#load(transport, confirmDownload);
    }
    const loadSize = loaded?.loadSize ?? wanted;
    const contextSize = Math.min(loadSize, loaded?.trainedSize ?? loadSize);
    const recipe = loaded?.recipe ?? stringAt(this.#entry, "recipe");
    const llamaCpp = recipe === "llamacpp";
    // A missing label proves nothing: the templates of many unlabelled models handle tools.
    const labels = at(this.#entry, "labels");
    const labelled = Array.isArray(labels) ? labels.includes("tool-calling") : undefined;
    return {
      model,
      api: this.#api,
      engine: `Lemonade Server at ${transport.address.root}`,
      contextSize,
      loadSize,
      dialect: llamaCpp ? "llama.cpp" : "openai",
      supports: { ...(labelled && { tools: true }), ...(llamaCpp && { prefill: true }) },
      holdsCalls: recipe === "flm" || recipe === "vllm",
      needsProbe: llamaCpp && labelled === false,
      ...(contextSize < wanted && {
        warning: `${model} has a context of ${contextSize} tokens here, not the ${wanted} asked for.`,
      }),
    };
  }

  async list(transport: Transport): Promise<ModelListing[]> {
    const catalogue = await transport.json(this.#model, `${this.#api}/models?show_all=true`);
    return listAt(catalogue, "data")
      .filter((entry) => stringAt(entry, "id") && isForChat(listAt(entry, "labels").map(String)))
      .map(listing);
  }

  async *#load(transport: Transport, confirmDownload: PrepareOptions["confirmDownload"]): Steps<Loaded | undefined> {
    // Read afresh, because a load fetches a model that has been deleted since, without a word.
    this.#entry = await this.#lookUp(transport);
    const model = this.#model;
    const { downloaded, sizeBytes } = listing(this.#entry);
    if (!downloaded) yield* download(transport, this.#api, { model, sizeBytes }, confirmDownload);
    const { contextSize } = this.#wanted;
    const size = Math.min(contextSize, positiveAt(this.#entry, "max_context_window") ?? contextSize);
    yield { type: "progress", phase: "load", message: `Loading ${model}` };
    await transport.json(model, `${this.#api}/load`, { model_name: model, ctx_size: size });
    const loaded = await this.#loaded(transport);
    if (loaded) this.#granted = loaded.loadSize ?? 0;
    return loaded;
  }

  async #loaded(transport: Transport): Promise<Loaded | undefined> {
    const health = await transport.json(this.#model, `${this.#api}/health`);
    const entry = listAt(health, "all_models_loaded").find((each) => at(each, "model_name") === this.#model);
    if (!entry && at(health, "model_loaded") !== this.#model) return undefined;
    return {
      loadSize: positiveAt(entry, "recipe_options", "ctx_size"),
      trainedSize: positiveAt(entry, "max_context_window") ?? Number.POSITIVE_INFINITY,
      recipe: stringAt(entry, "recipe"),
    };
  }

  /** The model's catalogue entry. Settles on another id if only the case differs, or if there is no other choice. */
  async #lookUp(transport: Transport): Promise<unknown> {
    const url = (): string => `${this.#api}/models/${encodeURIComponent(this.#model.toWellFormed())}`;
    const answer = await transport.ask(url());
    if (answer.status === 200) return answer.body;
    const named = this.#wanted.model !== undefined;
    if (answer.status !== 404 || (named && at(answer.body, "error", "code") === "model_not_supported")) {
      throw serverError(answer, this.#model, transport.address);
    }
    const models = await this.list(transport);
    const onDisk = models.filter((each) => each.downloaded);
    const meant =
      models.find(({ id }) => id.toLowerCase() === this.#model.toLowerCase()) ??
      (!named && onDisk.length === 1 ? onDisk[0] : undefined);
    const ids = (named || onDisk.length === 0 ? models : onDisk).map(({ id }) => id);
    if (!meant) throw unknownModel(this.#model, ids, transport.address);
    this.#model = meant.id;
    const found = await transport.ask(url());
    return found.status === 200 ? found.body : { id: meant.id, downloaded: meant.downloaded };
  }
}

function isForChat(labels: string[]): boolean {
  return labels.includes("chat") || !labels.some((label) => NOT_FOR_CHAT.test(label));
}

function listing(entry: unknown): ModelListing {
  const gigabytes = positiveAt(entry, "size");
  return {
    id: String(at(entry, "id")),
    downloaded: at(entry, "downloaded") !== false,
    ...(gigabytes && { sizeBytes: Math.round(gigabytes * 1e9) }),
  };
}
