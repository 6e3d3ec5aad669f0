import type { ModelListing } from "@gaia/core";
import type { Backend, Served, Steps, Wanted } from "./backend.ts";
import { DEFAULT_MODEL } from "./defaults.ts";
import { serverError, unknownModel } from "./errors.ts";
import { at, booleanAt, listAt, positiveAt, stringAt } from "./json.ts";
import type { Transport } from "./transport.ts";

/** Any other OpenAI-compatible server. Its window is its own to choose, so it is read, never set. */
export class PlainBackend implements Backend {
  readonly evicts: boolean = false;
  readonly #api: string;
  readonly #wanted: Wanted;

  constructor(api: string, wanted: Wanted) {
    this.#api = api;
    this.#wanted = wanted;
  }

  async *ready(transport: Transport): Steps<Served> {
    const { root } = transport.address;
    const entries = await this.#entries(transport);
    const ids = entries.map(idOf);
    const { model: named, contextSize: assumed } = this.#wanted;
    const asked = named ?? DEFAULT_MODEL;
    const owner = at(entries[0], "owned_by");
    // llama-server answers with its one model whatever a request names.
    const only = entries.length === 1 && (!named || owner === "llamacpp") ? entries[0] : undefined;
    const entry = entries.find((each) => [asked, `${asked}:latest`].includes(idOf(each))) ?? only;
    const model = entry ? idOf(entry) : asked;
    // An unknown server may be a gateway that takes more names than it lists.
    const listsAll = owner === "llamacpp" || owner === "vllm" || owner === "library";
    if (!entry && ids.length > 0 && (listsAll || !named)) throw unknownModel(asked, ids, transport.address);

    const base = { model, api: this.#api };
    if (owner === "llamacpp") {
      const props = await this.#optional(transport, `${root}/props?model=${encodeURIComponent(model)}`);
      const caps = at(props, "chat_template_caps");
      return {
        ...base,
        engine: `llama-server at ${root}`,
        dialect: "llama.cpp",
        contextSize: positiveAt(props, "default_generation_settings", "n_ctx") ?? assumed,
        parameters: positiveAt(entry, "meta", "n_params"),
        supports: {
          tools: booleanAt(caps, "supports_tools"),
          callsInHistory: booleanAt(caps, "supports_tool_calls"),
          prefill: true,
        },
        parallelCalls: at(caps, "supports_parallel_tool_calls") !== false,
        ...(named &&
          !model.includes(named) && { warning: `${root} serves only ${model}, so it is used for ${named}.` }),
      };
    }
    const length = positiveAt(entry, "max_model_len");
    if (length) return { ...base, engine: `vLLM at ${root}`, dialect: "vllm", contextSize: length, holdsCalls: true };
    const running = at(await this.#optional(transport, `${root}/api/ps`), "models");
    if (!Array.isArray(running)) {
      return { ...base, engine: `the server at ${root}`, dialect: "openai", contextSize: assumed };
    }
    const contextSize = (yield* ollamaWindow(transport, model, running)) ?? assumed;
    const warning = `Ollama gives ${model} a context of ${contextSize} tokens. Start it with OLLAMA_CONTEXT_LENGTH=${assumed} for more.`;
    return {
      ...base,
      engine: `Ollama at ${root}`,
      dialect: "ollama",
      holdsCalls: true,
      contextSize,
      ...(contextSize < assumed && { warning }),
    };
  }

  async list(transport: Transport): Promise<ModelListing[]> {
    return (await this.#entries(transport)).map((entry) => ({ id: idOf(entry), downloaded: true }));
  }

  async #entries(transport: Transport): Promise<unknown[]> {
    const answer = await transport.ask(`${this.#api}/models`);
    if (answer.status >= 300 && answer.status !== 404) {
      throw serverError(answer, this.#wanted.model ?? DEFAULT_MODEL, transport.address);
    }
    return listAt(answer.body, "data").filter(idOf);
  }

  async #optional(transport: Transport, url: string): Promise<unknown> {
    const { status, body } = await transport.ask(url);
    return status === 200 ? body : undefined;
  }
}

/** Ollama cuts a long prompt without a word, and tells its window only for a model in memory. */
async function* ollamaWindow(transport: Transport, model: string, running: unknown[]): Steps<number | undefined> {
  const { root } = transport.address;
  const isOurs = (entry: unknown): boolean => at(entry, "name") === model;
  if (running.some(isOurs)) return positiveAt(running.find(isOurs), "context_length");
  yield { type: "progress", phase: "load", message: `Loading ${model}` };
  await transport.json(model, `${root}/api/generate`, { model, stream: false });
  return positiveAt(listAt(await transport.json(model, `${root}/api/ps`), "models").find(isOurs), "context_length");
}

function idOf(entry: unknown): string {
  return stringAt(entry, "id") ?? "";
}
