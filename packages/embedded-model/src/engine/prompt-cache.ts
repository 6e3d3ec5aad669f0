import type { ProgressEvent } from "@gaia/core";
import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";

/** A batch cannot be interrupted, so a CPU gets small ones. */
const BATCH_TOKENS = { cpu: 64, gpu: 512 };
/** About the length of a reply's opening, which templates often write differently once the reply is history. */
const TAIL_TOKENS = 8;
/** Each is a copy of the model's whole recurrent state. */
const MAX_CHECKPOINTS = 8;

/** The one sequence of a model, and what it holds of earlier prompts. */
export class PromptCache {
  readonly sequence: LlamaContextSequence;
  /** The lengths that a recurrent model can go back to. The library keeps the states, but tells only of the last. */
  #checkpoints: number[] = [];

  constructor(context: LlamaContext) {
    this.sequence = context.getSequence({ checkpoints: { max: MAX_CHECKPOINTS, interval: false } });
  }

  /** Reads all but the last few tokens of a prompt. Gives those, and the number that did not have to be read. */
  async prefill(
    prompt: Token[],
    signal: AbortSignal,
    onProgress: (event: ProgressEvent) => void,
  ): Promise<{ tail: Token[]; cachedTokens: number }> {
    const { sequence } = this;
    const meter = sequence.tokenMeter.getState();
    const kept = this.#reusable(prompt);
    await sequence.adaptStateToTokens(prompt.slice(0, kept), false);
    // Where going back fails, the library reads the start again without saying so.
    const cachedTokens = kept - sequence.tokenMeter.diff(meter).usedInputTokens;

    const batch = sequence.model.gpuLayers > 0 ? BATCH_TOKENS.gpu : BATCH_TOKENS.cpu;
    const end = Math.max(kept, prompt.length - TAIL_TOKENS);
    for (let done = kept; done < end; done += batch) {
      signal.throwIfAborted();
      onProgress({ type: "progress", phase: "prompt", message: "Reading the prompt", done, total: prompt.length });
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(done, Math.min(done + batch, end)));
    }
    if (sequence.needsCheckpoints && end > (this.#checkpoints.at(-1) ?? 0)) {
      await sequence.takeCheckpoint();
      this.#checkpoints = [...this.#checkpoints, end].slice(-MAX_CHECKPOINTS);
    }
    return { tail: prompt.slice(end), cachedTokens };
  }

  #reusable(prompt: Token[]): number {
    const { sequence } = this;
    // The last token is always read, since reading it gives the odds for the next.
    const shared = sequence.compareContextTokens(prompt.slice(0, -1)).firstDifferentIndex;
    if (!sequence.needsCheckpoints || shared === sequence.nextTokenIndex) return shared;
    this.#checkpoints = this.#checkpoints.filter((length) => length <= shared);
    return this.#checkpoints.at(-1) ?? 0;
  }
}
