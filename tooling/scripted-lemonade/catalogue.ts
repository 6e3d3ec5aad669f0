import { Refusal } from "./exchange.ts";
import { personalityOf } from "./personalities/table.ts";
import type { ScriptedLemonadeOptions, ScriptedModelEntry } from "./script.ts";

const AUTO_LOAD_SIZE = 4096;
export const BACKEND = "llamacpp:vulkan";
const DEFAULT_MODELS: readonly ScriptedModelEntry[] = [
  { id: "Gemma-4-E4B-it-GGUF", size: 5.97 },
  { id: "Qwen3-0.6B-GGUF", size: 0.38, downloaded: false },
];

export interface ServedModel extends ScriptedModelEntry {
  downloaded: boolean;
  size: number;
  maxContext: number;
  recipe: string;
  labels: string[];
  /** The prompt that the backend has cached. */
  lastPrompt: string;
}

/** Which models are on disk, and which one is in memory. */
export class Catalogue {
  readonly models: ServedModel[];
  readonly loads: { model: string; contextSize: number }[] = [];
  readonly downloads: string[] = [];
  readonly freeBytes: number | null;
  readonly autoSize: number;
  readonly globalSize: number | undefined;
  backendMissing: boolean;

  constructor(options: ScriptedLemonadeOptions) {
    const { models = DEFAULT_MODELS, flavour = "lemonade", contextSize = 16_384, freeBytes = 1e12 } = options;
    this.freeBytes = freeBytes;
    this.autoSize = options.autoSize ?? AUTO_LOAD_SIZE;
    this.globalSize = options.globalSize;
    this.backendMissing = options.backendMissing ?? false;
    const onDemand = personalityOf(flavour).loadsOnDemand;
    const resident = flavour !== "lemonade" && !onDemand;
    this.models = models
      .map((entry) => ({
        downloaded: true,
        size: 1,
        maxContext: 131_072,
        recipe: "llamacpp",
        labels: ["chat", "tool-calling"],
        lastPrompt: "",
        ...(resident && { loadedAt: contextSize }),
        ...(onDemand && { grants: contextSize }),
        ...entry,
      }))
      .filter((model) => flavour === "lemonade" || model.downloaded);
  }

  find(id: unknown): ServedModel {
    const model = this.models.find((each) => each.id === id || each.aliases?.includes(String(id)));
    if (model) return model;
    throw modelRefusal(404, "model_not_found", id, `Model '${id}' was not found.`);
  }

  download(model: ServedModel): void {
    if (!model.downloaded) this.downloads.push(model.id);
    model.downloaded = true;
  }

  installBackend(): void {
    if (this.backendMissing) this.downloads.push(BACKEND);
    this.backendMissing = false;
  }

  /** Fetches the model unasked if it is missing, evicts the others, and empties the cache unless nothing changes. */
  load(model: ServedModel, asked: number = model.savedSize ?? this.globalSize ?? this.autoSize): void {
    const contextSize = Math.min(asked, model.grants ?? asked);
    if (model.loadedAt === contextSize) return;
    if (this.models.some((other) => other !== model && other.pinned && other.loadedAt)) {
      throw modelRefusal(409, "slots_pinned_error", model.id, "Every loaded model is pinned.");
    }
    this.installBackend();
    this.download(model);
    if (model.loadError) {
      throw modelRefusal(500, "model_load_error", model.id, `Failed to load model '${model.id}': ${model.loadError}`);
    }
    for (const each of this.models) each.loadedAt = undefined;
    Object.assign(model, { loadedAt: contextSize, lastPrompt: "" });
    this.loads.push({ model: model.id, contextSize });
  }
}

function modelRefusal(status: number, code: string, id: unknown, message: string): Refusal {
  return new Refusal(status, { error: { code, message, param: "model", requested_model: id, type: code } });
}
