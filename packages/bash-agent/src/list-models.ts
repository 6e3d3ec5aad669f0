import { ModelError, type ModelListing, type PrepareOptions } from "@gaia/core";
import type { Config } from "./config.ts";
import { createModel, embeddedModel } from "./model.ts";
import { profileOf } from "./profiles/profile.ts";

/** How a model would get at the tools: by its own calls, by calls that the prompt describes, or not at all. */
export type ToolUse = "native" | "described" | "guided" | "unknown";

export interface ModelChoice extends ModelListing {
  /** As far as can be told without loading it. */
  toolUse: ToolUse;
}

/** The models of the server; or, if none is set and none answers, those that the embedded engine has on disk. */
export async function listModels(config: Config, onEvent?: PrepareOptions["onEvent"]): Promise<ModelChoice[]> {
  const model = createModel(config);
  const models = await Promise.resolve(model.list?.(undefined, onEvent))
    .catch(async (error: unknown) => {
      const absent = error instanceof ModelError && error.code === "unreachable" && config.baseUrl === undefined;
      const own = absent
        ? (await embeddedModel({ ...config, model: undefined }).list()).filter((each) => each.downloaded)
        : [];
      if (own.length === 0) throw error;
      onEvent?.({
        type: "notice",
        level: "info",
        message: "No model server answers; these are the embedded engine's.",
      });
      return own;
    })
    .finally(() => model.close?.());
  return (models ?? []).map((each) => ({ ...each, toolUse: toolUseOf(each) }));
}

function toolUseOf({ id, tools }: ModelListing): ToolUse {
  if (profileOf(id, { contextSize: 0, engine: "", supports: { tools } }).acting === "guided") return "guided";
  return tools === undefined ? "unknown" : tools ? "native" : "described";
}
