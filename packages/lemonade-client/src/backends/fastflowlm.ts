import type { ModelListing } from "@gaia/core";
import { listAt, positiveAt, stringAt } from "../json.ts";
import type { Backend, Counts } from "./backend.ts";
import { fillsWindow } from "./generic.ts";

/** FastFlowLM, on the NPU. It reads neither `stop` nor `tool_choice`, and drops `tools` for most models. */
export const FASTFLOWLM: Backend = {
  name: "FastFlowLM",
  supports: { prefill: false },
  obeysStop: false,
  obeysToolChoice: false,
  calls: "held",
  // Most of its model families read either field, and gpt-oss only the second.
  thinking: (on) => ({ think: on, reasoning_effort: on ? "medium" : "none" }),
  count(usage, reported): Counts {
    // `prompt_tokens` is only what was not in its cache. This is everything, the reply included.
    const held = positiveAt(reported, "active_kv_tokens") ?? 0;
    const promptTokens = Math.max(usage.promptTokens, held - usage.completionTokens);
    return {
      usage: { ...usage, promptTokens, cachedTokens: promptTokens - usage.promptTokens },
      window: positiveAt(reported, "max_kv_token_capacity"),
    };
  },
  ranOut: fillsWindow,
  errors: { overflow: /max length reached/i },
  deviceOf: () => "NPU",
  lemonade: { recipe: "flm", unlabelled: "no tools" },
  direct: {
    recognise: async ({ entries }) => stringAt(entries[0], "owned_by") === "FastFlowLM",
    // It lists its whole catalogue, and downloads whichever is named. Only the running model is known to be on disk.
    async list({ transport }): Promise<ModelListing[]> {
      const running = listAt(await transport.optional(`${transport.address.root}/api/ps`), "models");
      const ids = running.flatMap((entry) => stringAt(entry, "name") ?? []);
      return ids.map((id) => ({ id, downloaded: true, loaded: true }));
    },
    // The probe's usage also tells the window, which nothing else does.
    open: async () => ({ needsProbe: true }),
  },
};
