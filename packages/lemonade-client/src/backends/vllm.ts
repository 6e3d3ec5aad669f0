import { at, positiveAt } from "../json.ts";
import type { Backend, ModelDetails } from "./backend.ts";
import { listedModels, templateThinking } from "./generic.ts";

/** vLLM. It refuses what it cannot do, tools included if it was started without a parser for them. */
export const VLLM: Backend = {
  name: "vLLM",
  supports: { prefill: true },
  obeysStop: true,
  obeysJsonSchema: true,
  obeysToolChoice: true,
  calls: "held",
  // The field was renamed.
  reasoningFields: ["reasoning", "reasoning_content"],
  thinking: templateThinking,
  fields: ({ prefill }) => (prefill ? { continue_final_message: true, add_generation_prompt: false } : {}),
  capMustFit: true,
  errors: {
    overflow: /maximum context length|maximum model length/i,
    window: /maximum (?:context|model) length\D{1,12}(\d+)/i,
    promptTokens: /(\d+) (?:in the messages|input tokens)|resulted in (\d+)|prompt \(length (\d+)/,
    noTools: /tool.call.parser/i,
  },
  lemonade: { recipe: "vllm" },
  direct: {
    recognise: async ({ entries }) => positiveAt(entries[0], "max_model_len") !== undefined,
    list: listedModels,
    async open({ entries }, model): Promise<ModelDetails> {
      // An adapter has no length of its own.
      const entry = entries.find((each) => at(each, "id") === model);
      return { contextSize: positiveAt(entry, "max_model_len") ?? positiveAt(entries[0], "max_model_len") };
    },
  },
};
