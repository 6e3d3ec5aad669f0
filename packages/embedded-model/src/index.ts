export { EmbeddedModel, type EmbeddedModelOptions } from "./embedded-model.ts";
export { isEngineInstalled } from "./engine/installed.ts";
export { DEFAULT_EMBEDDED_MODEL, isEmbeddedModelName } from "./files/model-name.ts";
