import type { ServerResponse } from "node:http";
import type { Catalogue, ServedModel } from "./catalogue.ts";
import { Refusal, sendEvent, startEvents } from "./exchange.ts";
import type { Fields } from "./personalities/personality.ts";
import { personalityOf } from "./personalities/table.ts";
import type { Flavour } from "./script.ts";

/** Under this path the server also answers as the backend that Lemonade has started. */
export const BACKEND_PATH = "/backend";

/** The answer to one of Lemonade's JSON routes, such as `GET /health`, or undefined if it has no such route. */
export function lemonadeAnswer(route: string, url: URL, body: Fields, catalogue: Catalogue): unknown {
  if (route === "GET /health")
    return health(
      catalogue.models.filter((model) => model.loadedAt),
      url.origin,
    );
  if (route === "GET /system-info") {
    const { freeBytes, backendMissing } = catalogue;
    const vulkan = { state: backendMissing ? "installable" : "installed" };
    return {
      ...(freeBytes !== null && { model_storage: { path: "/models", free_bytes: freeBytes } }),
      recipes: { llamacpp: { default_backend: "vulkan", backends: { vulkan } } },
    };
  }
  if (route === "GET /models") {
    const all = url.searchParams.get("show_all") === "true";
    const shown = catalogue.models.filter((model) => all || model.downloaded);
    return {
      object: "list",
      data: shown.flatMap((model) => [model.id, ...(model.aliases ?? [])].map((id) => describe(model, id))),
    };
  }
  const [, encoded, options] = /^GET \/models\/(.+?)(\/options)?$/.exec(route) ?? [];
  if (encoded) {
    const id = decodeURIComponent(encoded);
    const model = catalogue.find(id);
    const size = model.savedSize ?? catalogue.globalSize;
    if (!options) return describe(model, id);
    return { model_name: id, effective: { ctx_size: size ?? -1 }, resolved_ctx_size: size ?? catalogue.autoSize };
  }
  if (route !== "POST /load") return undefined;
  if (typeof body.model_name !== "string") {
    throw new Refusal(400, { error: { code: "invalid_request", message: "Invalid request: no model_name" } });
  }
  const model = catalogue.find(body.model_name);
  catalogue.load(model, body.ctx_size as number | undefined);
  return { model_name: model.id, recipe: model.recipe, status: "success" };
}

/** As `lemonadeAnswer`, for the other servers, whose routes are given from the root. */
export function plainAnswer(route: string, body: Fields, catalogue: Catalogue, flavour: Flavour): unknown {
  const personality = personalityOf(flavour);
  // RyzenAI has no list of models.
  if (route !== "GET /v1/models" || flavour === "ryzenai") return personality.answer?.(route, body, catalogue);
  const data = catalogue.models.map(({ id, loadedAt, parameters }) => ({
    id,
    object: "model",
    owned_by: personality.owner,
    ...(flavour === "llama-server" && { meta: { n_params: parameters } }),
    ...(flavour === "vllm" && { max_model_len: loadedAt }),
  }));
  return { object: "list", data };
}

export async function install(response: ServerResponse, catalogue: Catalogue): Promise<void> {
  startEvents(response);
  await sendEvent(response, { file: "backend.zip", bytes_downloaded: 2e7, bytes_total: 4e7 }, "progress");
  catalogue.installBackend();
  await sendEvent(response, { status: "ok" }, "complete");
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

function health(loaded: ServedModel[], origin: string): Fields {
  return {
    all_models_loaded: loaded.map((model) => ({
      model_name: model.id,
      checkpoint: `hub/${model.id}`,
      device: /flm|ryzenai/.test(model.recipe) ? "npu" : "gpu",
      backend_url: `${origin}${BACKEND_PATH}/v1`,
      type: "llm",
      loaded: true,
      status: "ready",
      pinned: model.pinned ?? false,
      max_context_window: model.maxContext,
      recipe: model.recipe,
      recipe_options: { ...model.loadOptions, ctx_size: model.loadedAt },
    })),
    model_loaded: loaded.at(-1)?.id ?? null,
    status: "ok",
    version: "11.7.0",
  };
}

/** `id` may be an alias, which the entry then echoes. */
function describe(model: ServedModel, id: string): Fields {
  const { downloaded, labels, recipe, maxContext, savedSize } = model;
  return {
    id,
    object: "model",
    owned_by: "lemonade",
    checkpoint: `hub/${model.id}`,
    downloaded,
    labels,
    recipe,
    recipe_options: { ctx_size: savedSize },
    size: model.hidesSize ? undefined : model.size,
    ...(downloaded && { context_length: maxContext, max_context_window: maxContext }),
  };
}
