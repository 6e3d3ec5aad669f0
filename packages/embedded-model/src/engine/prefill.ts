import type { ProgressEvent } from "@gaia/core";
import type { LlamaContextSequence, Token } from "node-llama-cpp";

/** A batch cannot be interrupted, so a CPU gets small ones. */
const BATCH_TOKENS = { cpu: 64, gpu: 512 };
/** About the length of a reply's opening, which templates often write differently once the reply is history. */
const TAIL_TOKENS = 8;

/**
 * Brings the sequence up to the last few tokens of the prompt, keeping the start that it already holds.
 * Gives the tokens that are left, and the number that did not have to be read.
 */
export async function prefill(
  sequence: LlamaContextSequence,
  prompt: Token[],
  signal: AbortSignal,
  onProgress: (event: ProgressEvent) => void,
): Promise<{ tail: Token[]; cachedTokens: number }> {
  const meter = sequence.tokenMeter.getState();
  const shared = sequence.compareContextTokens(prompt.slice(0, -1)).firstDifferentIndex;
  // Recurrent and sliding-window models can only go back to a checkpoint.
  const kept = Math.max(0, shared - Math.max(0, sequence.getRestoreToPrefixIndexEvaluationSize(shared)));
  await sequence.adaptStateToTokens(prompt.slice(0, kept), false);
  const cachedTokens = kept - sequence.tokenMeter.diff(meter).usedInputTokens;

  const batch = sequence.model.gpuLayers > 0 ? BATCH_TOKENS.gpu : BATCH_TOKENS.cpu;
  const end = Math.max(kept, prompt.length - TAIL_TOKENS);
  for (let done = kept; done < end; done += batch) {
    signal.throwIfAborted();
    onProgress({ type: "progress", phase: "prompt", message: "Reading the prompt", done, total: prompt.length });
    await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(done, Math.min(done + batch, end)));
  }
  await sequence.takeCheckpoint();
  return { tail: prompt.slice(end), cachedTokens };
}
