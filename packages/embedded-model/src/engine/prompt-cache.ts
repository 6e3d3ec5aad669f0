import type { NoticeEvent, ProgressEvent } from "@gaia/core";
import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";
import type { SavedPrompts } from "./saved-prompts.ts";

/** A batch cannot be interrupted, so a CPU gets small ones. */
const BATCH_TOKENS = { cpu: 64, gpu: 512 };
/** About the length of a reply's opening, which templates often write differently once the reply is history. */
const TAIL_TOKENS = 8;
/** Each is a copy of the model's whole recurrent state. */
const MAX_CHECKPOINTS = 8;
/** A shorter start is read again too quickly to be worth a file. */
const MIN_SAVED_TOKENS = 32;

export interface PromptTokens {
  tokens: Token[];
  /** How many of the first tokens may be kept on disk. */
  shared: number;
}

interface PromptEvaluation {
  tokens: Token[];
  signal: AbortSignal;
  emit: (event: ProgressEvent | NoticeEvent) => void;
}

/** The one sequence of a model, and what it holds of earlier prompts. */
export class PromptCache {
  readonly sequence: LlamaContextSequence;
  readonly #saved: SavedPrompts | undefined;
  /** The lengths that a recurrent model can rewind to. The library keeps the states, but reports only the last. */
  #checkpoints: number[] = [];

  constructor(context: LlamaContext, saved: SavedPrompts | undefined) {
    this.sequence = context.getSequence({ checkpoints: { max: MAX_CHECKPOINTS, interval: false } });
    this.#saved = saved;
  }

  /** Evaluates all but the last few tokens of a prompt. Returns that tail, and how many tokens came from the cache. */
  async prefill(
    { tokens, shared }: PromptTokens,
    signal: PromptEvaluation["signal"],
    emit: PromptEvaluation["emit"],
  ): Promise<{ tail: Token[]; cachedTokens: number }> {
    const { sequence } = this;
    const reading = { tokens, signal, emit };
    const meter = sequence.tokenMeter.getState();
    await this.#keep(this.#reusable(tokens));
    await this.#reachShared(tokens.slice(0, Math.min(shared, tokens.length - 1)), reading);
    await this.#readTo(tokens.length - TAIL_TOKENS, reading);
    const end = sequence.nextTokenIndex;
    // If rewinding fails, the library silently evaluates the start again. Its token meter reveals that.
    return { tail: tokens.slice(end), cachedTokens: end - sequence.tokenMeter.diff(meter).usedInputTokens };
  }

  /** Loads the shared start from disk, or reads and saves it. A sequence that is already past it is never saved. */
  async #reachShared(start: Token[], reading: PromptEvaluation): Promise<void> {
    const { sequence } = this;
    if (!this.#saved || start.length < MIN_SAVED_TOKENS || sequence.nextTokenIndex >= start.length) return;
    const file = await this.#saved.find(start);
    if (file) {
      await this.#keep(0);
      await this.#saved.load(file, sequence);
    }
    const loaded = sequence.nextTokenIndex === start.length;
    await this.#readTo(start.length, reading);
    if (!loaded) await this.#saved.save(sequence, reading.emit);
  }

  async #readTo(end: number, { tokens, signal, emit }: PromptEvaluation): Promise<void> {
    const { sequence } = this;
    const batch = sequence.model.gpuLayers > 0 ? BATCH_TOKENS.gpu : BATCH_TOKENS.cpu;
    for (let done = sequence.nextTokenIndex; done < end; done += batch) {
      signal.throwIfAborted();
      emit({ type: "progress", phase: "prompt", message: "Reading the prompt", done, total: tokens.length });
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(done, Math.min(done + batch, end)));
    }
    if (sequence.needsCheckpoints && sequence.nextTokenIndex > (this.#checkpoints.at(-1) ?? 0)) {
      await sequence.takeCheckpoint();
      this.#checkpoints = [...this.#checkpoints, sequence.nextTokenIndex].slice(-MAX_CHECKPOINTS);
    }
  }

  async #keep(length: number): Promise<void> {
    this.#checkpoints = this.#checkpoints.filter((checkpoint) => checkpoint <= length);
    await this.sequence.adaptStateToTokens(this.sequence.contextTokens.slice(0, length), false);
  }

  #reusable(tokens: Token[]): number {
    const { sequence } = this;
    // The last token is always evaluated, since that gives the probabilities for the next.
    const common = sequence.compareContextTokens(tokens.slice(0, -1)).firstDifferentIndex;
    if (!sequence.needsCheckpoints || common === sequence.nextTokenIndex) return common;
    return this.#checkpoints.findLast((checkpoint) => checkpoint <= common) ?? 0;
  }
}
