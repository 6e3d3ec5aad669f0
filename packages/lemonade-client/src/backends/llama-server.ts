import type { ModelSampling } from "@gaia/core";
import { at, booleanAt, listAt, positiveAt, stringAt } from "../json.ts";
import type { Backend, ModelDetails } from "./backend.ts";
import { listedModels, templateThinking } from "./generic.ts";

/** Each sampling value's name in `/props`, its flag, and what llama.cpp uses when nobody has set it. */
const SAMPLING = [
  { key: "temperature", prop: "temperature", flag: "temp(?:erature)?", unset: 0.8 },
  { key: "topP", prop: "top_p", flag: "top[-_]p", unset: 0.95 },
  { key: "topK", prop: "top_k", flag: "top[-_]k", unset: 40 },
  { key: "minP", prop: "min_p", flag: "min[-_]p", unset: 0.05 },
] as const;

/** llama.cpp's server. It obeys every field, but its chat template may drop tools or past calls without a word. */
export const LLAMA_SERVER: Backend = {
  name: "llama-server",
  supports: { prefill: true },
  obeysStop: true,
  obeysJsonSchema: true,
  obeysToolChoice: true,
  calls: "streamed",
  thinking: templateThinking,
  fields: () => ({ return_progress: true }),
  errors: {
    overflow: /exceed_context_size|exceeds the (available )?context/i,
    window: /context size \((\d+)/,
    promptTokens: /request \((\d+)/,
    noTools: /tools? .{0,30}requires? --/i,
    unparsed: /failed to parse input at pos|(not|n't) match the expected.{0,30}format/i,
  },
  lemonade: {
    recipe: "llamacpp",
    // The templates of many unlabelled models handle tools, and Lemonade does not pass `/props` on.
    unlabelled: "probe",
    describe: async (loaded) => {
      const flags = [at(loaded, "recipe_options", "llamacpp_args"), ...listAt(loaded, "launch_command")].join(" ");
      return {
        sampling: sampling(({ flag }) => {
          const uses = [...flags.matchAll(new RegExp(`(?:^|\\s)--${flag}[\\s=]+["']?(\\d*\\.?\\d+)`, "g"))];
          return uses.length > 0 ? Number(uses.at(-1)?.[1]) : undefined;
        }),
      };
    },
  },
  direct: {
    ignoresName: true,
    recognise: async ({ entries }) => stringAt(entries[0], "owned_by") === "llamacpp",
    list: listedModels,
    async open({ transport, entries }, model): Promise<ModelDetails> {
      const props = await transport.optional(`${transport.address.root}/props?model=${encodeURIComponent(model)}`);
      const caps = at(props, "chat_template_caps");
      const entry = entries.find((each) => at(each, "id") === model);
      return {
        contextSize: positiveAt(props, "default_generation_settings", "n_ctx"),
        parameters: positiveAt(entry, "meta", "n_params"),
        supports: { tools: booleanAt(caps, "supports_tools"), callsInHistory: booleanAt(caps, "supports_tool_calls") },
        parallelCalls: at(caps, "supports_parallel_tool_calls") !== false,
        sampling: sampling(({ prop, unset }) => {
          const value = at(props, "default_generation_settings", "params", prop);
          // The server keeps them in single precision.
          const rounded = typeof value === "number" ? Number(value.toPrecision(6)) : unset;
          return rounded === unset ? undefined : rounded;
        }),
      };
    },
  },
};

function sampling(read: (setting: (typeof SAMPLING)[number]) => number | undefined): ModelSampling | undefined {
  const found = SAMPLING.map((setting) => [setting.key, read(setting)]).filter(([, value]) => value !== undefined);
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}
