import type { Device, ModelListing } from "@gaia/core";
import { backendFor } from "../backends/table.ts";
import { at, listAt, positiveAt, stringAt } from "../json.ts";

const NOT_FOR_CHAT = /^(embeddings?|reranking|classification|image|audio(-generation)?|transcription|tts|speech|3d)$/;
const DEVICES: Readonly<Record<string, Device>> = {
  cpu: "CPU",
  gpu: "GPU",
  npu: "NPU",
  "cpu|gpu": "GPU and CPU",
  "gpu|npu": "NPU and GPU",
};

/** Whether an entry of `/models` is a model for chat. Older versions have no label that says so. */
export function isForChat(entry: unknown): boolean {
  const labels = listAt(entry, "labels").map(String);
  return labels.includes("chat") || !labels.some((label) => NOT_FOR_CHAT.test(label));
}

/** Whether the model gets tools from its backend, as far as its labels tell. */
export function takesTools(entry: unknown): boolean | undefined {
  if (listAt(entry, "labels").includes("tool-calling")) return true;
  return backendFor(stringAt(entry, "recipe")).lemonade?.unlabelled === "no tools" ? false : undefined;
}

/** Which build of its backend a model runs on: "vulkan", "cpu". `system` is what `/system-info` tells. */
export function buildOf(recipe: string, options: unknown, system: unknown): string | undefined {
  const builds = at(system, "recipes", recipe, "backends") ?? {};
  const chosen = stringAt(options, `${recipe}_backend`);
  return chosen && at(builds, chosen) ? chosen : stringAt(system, "recipes", recipe, "default_backend");
}

/** Where a model runs, from its entry in `/models`, its entry in `/health` if it is loaded, and `/system-info`. */
export function deviceOf(entry: unknown, loaded: unknown, system?: unknown): Device | undefined {
  const recipe = stringAt(entry, "recipe") ?? "";
  // Lemonade says "npu" for a hybrid model too, so the name counts first.
  const name = stringAt(loaded, "model_name") ?? stringAt(entry, "id") ?? "";
  const known = backendFor(recipe).deviceOf?.(name) ?? DEVICES[stringAt(loaded, "device") ?? ""];
  if (known) return known;
  const build = buildOf(recipe, at(entry, "recipe_options"), system) ?? "";
  return DEVICES[/^(vulkan|rocm|cuda|metal)/.test(build) ? "gpu" : build];
}

export function listing(entry: unknown, loaded?: unknown, system?: unknown): ModelListing {
  const gigabytes = positiveAt(entry, "size");
  const backend = backendFor(stringAt(entry, "recipe"));
  return {
    id: String(at(entry, "id")),
    downloaded: at(entry, "downloaded") !== false,
    ...(gigabytes && { sizeBytes: Math.round(gigabytes * 1e9) }),
    loaded: loaded !== undefined,
    ...(at(entry, "recipe") === "cloud" && { remote: true }),
    ...(backend.lemonade && { backend: backend.name }),
    device: deviceOf(entry, loaded, system),
    tools: takesTools(entry),
  };
}

/** The entries of `/health` for the models in memory. The oldest versions name one model and no more. */
export function loadedIn(health: unknown): unknown[] {
  const entries = listAt(health, "all_models_loaded");
  const name = stringAt(health, "model_loaded");
  return name && entries.length === 0 ? [{ model_name: name }] : entries;
}
