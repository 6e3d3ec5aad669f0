import type { ServerResponse } from "node:http";
import type { Catalogue, ServedModel } from "./catalogue.ts";
import { Refusal, sendEvent, startEvents } from "./exchange.ts";
import type { ScriptedLemonadeOptions } from "./script.ts";

type Fields = Record<string, unknown>;

/** The answer to one of Lemonade's JSON routes, such as `GET /health`, or undefined if it has no such route. */
export function lemonadeAnswer(route: string, url: URL, body: Fields, catalogue: Catalogue): unknown {
  if (route === "GET /health") return health(catalogue.models.filter((model) => model.loadedAt));
  if (route === "GET /system-info") {
    return catalogue.freeBytes === null ? {} : { model_storage: { path: "/models", free_bytes: catalogue.freeBytes } };
  }
  if (route === "GET /models") {
    const all = url.searchParams.get("show_all") === "true";
    return { object: "list", data: catalogue.models.filter((model) => all || model.downloaded).map(describe) };
  }
  const [, id] = /^GET \/models\/(.+)/.exec(route) ?? [];
  if (id) return describe(catalogue.find(decodeURIComponent(id)));
  if (route !== "POST /load") return undefined;
  if (typeof body.model_name !== "string") {
    throw new Refusal(400, { error: { code: "invalid_request", message: "Invalid request: no model_name" } });
  }
  const model = catalogue.find(body.model_name);
  catalogue.load(model, body.ctx_size as number | undefined);
  return { model_name: model.id, recipe: model.recipe, status: "success" };
}

/** As `lemonadeAnswer`, for the other servers, whose routes are given from the root. */
export function plainAnswer(
  route: string,
  body: Fields,
  catalogue: Catalogue,
  { flavour }: ScriptedLemonadeOptions,
): unknown {
  const { models } = catalogue;
  if (route === "GET /v1/models") {
    const data = models.map(({ id, loadedAt, parameters }) => ({
      id,
      object: "model",
      owned_by: flavour === "llama-server" ? "llamacpp" : flavour === "ollama" ? "library" : flavour,
      ...(flavour === "llama-server" && { meta: { n_params: parameters } }),
      ...(flavour === "vllm" && { max_model_len: loadedAt }),
    }));
    return { object: "list", data };
  }
  switch (`${flavour} ${route}`) {
    case "llama-server GET /health":
    case "llama-server GET /v1/health":
      return { status: "ok" };
    case "llama-server GET /props": {
      const tools = !models[0]?.ignoresTools;
      const calls = tools && !models[0]?.dropsCalls;
      return {
        default_generation_settings: { n_ctx: models[0]?.loadedAt },
        chat_template_caps: { supports_tools: tools, supports_tool_calls: calls, supports_parallel_tool_calls: calls },
      };
    }
    case "ollama GET /api/ps": {
      const running = models.filter((model) => model.loadedAt);
      return { models: running.map(({ id, loadedAt }) => ({ name: id, model: id, context_length: loadedAt })) };
    }
    case "ollama POST /api/generate": {
      const model = catalogue.find(body.model);
      catalogue.load(model, model.grants);
      return { model: model.id, response: "", done: true, done_reason: "load" };
    }
    default:
      return undefined;
  }
}

export async function pull(response: ServerResponse, model: ServedModel, catalogue: Catalogue): Promise<void> {
  const total = Math.round(model.size * 1e9);
  const files = [total - 1000, 1000];
  startEvents(response);
  for (const [index, size] of files.entries()) {
    for (const percent of [0, 50, 100]) {
      const progress = {
        file: `part-${index + 1}.gguf`,
        file_index: index + 1,
        total_files: files.length,
        bytes_downloaded: Math.round((size * percent) / 100),
        bytes_total: size,
        total_download_size: total,
        bytes_previously_downloaded: 0,
        percent,
      };
      await sendEvent(response, progress, "progress");
      if (percent !== 50) continue;
      await model.pullGate;
      if (response.destroyed) return;
      if (model.pullError) return sendEvent(response, { error: model.pullError }, "error");
    }
  }
  catalogue.download(model);
  await sendEvent(response, { status: "ok" }, "complete");
}

function health(loaded: ServedModel[]): Fields {
  return {
    all_models_loaded: loaded.map((model) => ({
      model_name: model.id,
      type: "llm",
      loaded: true,
      status: "ready",
      pinned: model.pinned ?? false,
      max_context_window: model.maxContext,
      recipe: model.recipe,
      recipe_options: { ctx_size: model.loadedAt },
    })),
    model_loaded: loaded.at(-1)?.id ?? null,
    status: "ok",
    version: "11.7.0",
  };
}

function describe({ id, downloaded, labels, recipe, size: real, hidesSize, maxContext }: ServedModel): Fields {
  const size = hidesSize ? undefined : real;
  const window = downloaded && { context_length: maxContext, max_context_window: maxContext };
  return { id, object: "model", owned_by: "lemonade", downloaded, labels, recipe, recipe_options: {}, size, ...window };
}
