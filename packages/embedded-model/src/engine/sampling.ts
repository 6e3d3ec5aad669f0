import { randomInt } from "node:crypto";
import type { Sampling } from "@gaia/core";
import type { LlamaModel, SequenceEvaluateOptions, Token } from "node-llama-cpp";

/** llama-server's, so that a model behaves here as it does under Lemonade. */
const DEFAULTS = { temp: 0.8, top_k: 40, top_p: 0.95, min_p: 0.05 };
const PENALTY_WINDOW = 64;

/** The request's sampling, else what the model's file recommends, else the defaults. `written` is read as it grows. */
export function samplingOptions(model: LlamaModel, asked: Sampling, written: Token[]): SequenceEvaluateOptions {
  const { sampling } = model.fileInfo.metadata.general as { sampling?: Partial<typeof DEFAULTS> };
  const own = { ...DEFAULTS, ...sampling };
  const { presencePenalty = 0, frequencyPenalty = 0 } = asked;
  const punishTokens = (): Token[] => written.slice(-PENALTY_WINDOW);
  return {
    temperature: asked.temperature ?? own.temp,
    topK: asked.topK ?? own.top_k,
    topP: asked.topP ?? own.top_p,
    minP: asked.minP ?? own.min_p,
    // The library's own seed is the current second, which would make a quick retry repeat itself.
    seed: asked.seed !== undefined && asked.seed >= 0 ? asked.seed : randomInt(2 ** 31),
    ...((presencePenalty !== 0 || frequencyPenalty !== 0) && {
      repeatPenalty: { punishTokens, maxPunishTokens: PENALTY_WINDOW, penalty: 1, presencePenalty, frequencyPenalty },
    }),
  };
}
