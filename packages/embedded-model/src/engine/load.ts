import { availableParallelism } from "node:os";
import { type Device, describeError, ModelError, type ModelInfo } from "@gaia/core";
import type { Llama, LlamaGrammarEvaluationState, LlamaModel } from "node-llama-cpp";
import { ChatTemplate } from "../chat/template.ts";
import { PromptCache } from "./prompt-cache.ts";
import { identifyEngine, SavedPrompts, type SavedPromptsOptions } from "./saved-prompts.ts";
import { Vocabulary } from "./vocabulary.ts";

/** A loaded model. */
export interface Engine {
  info: ModelInfo;
  model: LlamaModel;
  cache: PromptCache;
  template: ChatTemplate;
  vocabulary: Vocabulary;
  /** Why it runs on the CPU although there is a GPU. */
  gpuFailure?: string;
  startGrammar: (gbnf: string) => Promise<LlamaGrammarEvaluationState>;
  dispose: () => Promise<void>;
}

export interface EngineSettings {
  contextSize: number;
  threads?: number;
  savedPrompts?: SavedPromptsOptions;
  /** Set once the GPU has failed. */
  cpuOnly?: boolean;
}

/** Loads a model on the GPU if there is one and it works, else on the CPU. */
export async function loadEngine(
  path: string,
  settings: EngineSettings,
  signal: AbortSignal,
  onProgress?: () => void,
): Promise<Engine> {
  let gpu: Llama["gpu"] = false;
  const start: typeof startLlama = async (...given) => {
    const llama = await startLlama(...given);
    gpu = llama.gpu;
    return llama;
  };
  try {
    return await loadWith(start, path, settings, signal, onProgress);
  } catch (error) {
    if (!gpu || !(error instanceof ModelError)) throw error;
    const engine = await loadWith(startLlama, path, { ...settings, cpuOnly: true }, signal, onProgress);
    return { ...engine, gpuFailure: `${gpu}: ${describeError(error.cause)}` };
  }
}

async function loadWith(
  start: typeof startLlama,
  path: string,
  settings: EngineSettings,
  signal: AbortSignal,
  onProgress: (() => void) | undefined,
): Promise<Engine> {
  const { contextSize, threads, savedPrompts, cpuOnly = false } = settings;
  let complaint: string | undefined;
  const llama = await start(cpuOnly, (line) => {
    complaint ??= line.trim();
  });
  try {
    llama.maxThreads = threads ?? defaultThreads(llama);
    const { LlamaGrammarEvaluationState } = await import("node-llama-cpp");
    const model = await llama.loadModel({
      modelPath: path,
      // By default the library fills a small GPU with layers, and leaves the context window only what remains.
      ...(llama.gpu && { gpuLayers: { fitContext: { contextSize: await usableWindow(path, contextSize) } } }),
      defaultContextSwaFullCache: true,
      loadSignal: signal,
      onLoadProgress: onProgress,
    });
    const context = await model.createContext({
      contextSize: { max: contextSize },
      // Without this, a sliding-window model such as Gemma discards the state that the prompt cache needs to rewind.
      swaFullCache: true,
      createSignal: signal,
    });
    const saved = savedPrompts && new SavedPrompts(savedPrompts, await identifyEngine(path, context));
    const source = model.fileInfo.metadata.tokenizer?.chat_template;
    const vocabulary = new Vocabulary(model, source ?? "");
    const template = new ChatTemplate(source, { bos: model.tokens.bosString ?? "", eos: model.tokens.eosString ?? "" });
    const { name } = model.fileInfo.metadata.general;
    const device = model.gpuLayers > 0 ? llama.gpu : "CPU";
    return {
      info: {
        // llama.cpp rounds its allocation up.
        contextSize: Math.min(context.contextSize, contextSize),
        engine: `the embedded llama.cpp (${device})`,
        backend: "llama.cpp",
        device: deviceOf(model),
        ...(name && { name }),
        parameters: countWeights(model),
        supports: { ...template.supports, prefill: true },
      },
      model,
      cache: new PromptCache(context, saved),
      template,
      vocabulary,
      startGrammar: async (grammar) =>
        new LlamaGrammarEvaluationState({ model, grammar: await llama.createGrammar({ grammar }) }),
      dispose: async () => {
        await context.dispose();
        await model.dispose();
        await llama.dispose();
      },
    };
  } catch (cause) {
    await llama.dispose();
    signal.throwIfAborted();
    // The library trips over a header that is cut short, with a message about its own variables.
    const thrown = cause instanceof TypeError ? "its header is damaged" : describeError(cause);
    const reason = (complaint ?? thrown).replace(/^\w+: (error loading model: )?|\.$/g, "");
    const advice = "Check that it is a whole GGUF chat model that fits in memory, or choose another.";
    throw new ModelError("load_failed", `Cannot load ${path}: ${reason}. ${advice}`, { cause });
  }
}

/**
 * llama.cpp's threads spin while they wait for each other, so one that has to share a CPU stalls them all. One CPU is
 * therefore left free, except on a small machine, where that would cost a quarter of the speed or more.
 */
function defaultThreads({ cpuMathCores }: Llama): number {
  const cpus = availableParallelism();
  return Math.max(1, Math.min(cpuMathCores, cpus <= 4 ? cpus : cpus - 1));
}

async function usableWindow(path: string, wanted: number): Promise<number> {
  const { readGgufFileInfo } = await import("node-llama-cpp");
  const { architectureMetadata } = await readGgufFileInfo(path, { readTensorInfo: false, logWarnings: false });
  return Math.min(wanted, architectureMetadata.context_length ?? wanted);
}

function deviceOf({ gpuLayers, fileInsights }: LlamaModel): Device {
  if (gpuLayers === 0) return "CPU";
  return gpuLayers < fileInsights.totalLayers ? "GPU and CPU" : "GPU";
}

function countWeights({ fileInfo }: LlamaModel): number {
  const sizes = (fileInfo.fullTensorInfo ?? []).map(({ dimensions }) =>
    dimensions.map(Number).reduce((a, b) => a * b, 1),
  );
  return sizes.reduce((a, b) => a + b, 0);
}

async function startLlama(cpuOnly: boolean, onError: (line: string) => void): Promise<Llama> {
  try {
    const { getLlama, LlamaLogLevel } = await import("node-llama-cpp");
    return await getLlama({
      ...(cpuOnly && { gpu: false }),
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: (_level, line) => onError(line),
    });
  } catch (cause) {
    const message =
      `node-llama-cpp has no prebuilt engine that runs on this ${process.platform}-${process.arch} machine ` +
      `(${describeError(cause)}). Install it again with its optional dependencies, or use Lemonade Server.`;
    throw new ModelError("load_failed", message, { cause });
  }
}
