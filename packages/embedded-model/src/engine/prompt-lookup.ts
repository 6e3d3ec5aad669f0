import type { ChatRequest } from "@gaia/core";
import type { InputLookupTokenPredictor, LlamaModel, Token } from "node-llama-cpp";

/** A wrong guess costs the time to read it, which on a CPU is far from free. */
const MAX_GUESSED_TOKENS = 4;
const MIN_MATCHED_TOKENS = 2;

/** Guesses a reply's next tokens from the prompt. The model checks them in one batch, and keeps those it would write. */
export class PromptLookup {
  /** Guesses nothing until `start` gives it a prompt. */
  readonly predictor: InputLookupTokenPredictor | undefined;

  constructor(Predictor: typeof InputLookupTokenPredictor, { fileInsights }: LlamaModel) {
    // With a predictor, the library copies a recurrent model's whole state at every token.
    if (fileInsights.isRecurrent || fileInsights.isHybrid) return;
    this.predictor = new Predictor({
      patternLength: { min: MIN_MATCHED_TOKENS, max: 16 },
      predictionLength: { max: MAX_GUESSED_TOKENS },
    });
  }

  /** Guesses are sampled ahead, where neither a penalty nor a grammar that starts in mid-reply would apply to them. */
  start(request: ChatRequest, prompt: Token[], mayUseGrammar: boolean): void {
    const isSound = !mayUseGrammar && !request.presencePenalty && !request.frequencyPenalty;
    this.predictor?.updateInputTokens(request.repeatsInput && isSound ? prompt : []);
  }

  /** Stops near the window's end, where the library would drop old tokens to make room for a guess. */
  fitTo(freeTokens: number): void {
    if (freeTokens <= MAX_GUESSED_TOKENS + 1) this.predictor?.updateInputTokens([]);
  }
}
