import { Budget } from "../context/budget.ts";
import { withContext } from "../context/surroundings.ts";
import type {
  ChatModel,
  ChatRequest,
  Message,
  ModelInfo,
  PrepareOptions,
  Sampling,
  ToolSpec,
} from "../model/chat-model.ts";
import type { ToolRegistry } from "../tools/registry.ts";
import { toolSpec } from "../tools/schemas.ts";
import type { AgentEvent } from "./events.ts";
import { runLoop } from "./loop.ts";
import type { Load, Strategy } from "./turn.ts";

export const DEFAULT_MAX_TOKENS = 4096;
/** When the system prompt and tools take this share of the window, nearly every step needs a compaction. */
const CROWDED_WINDOW_SHARE = 0.6;

export interface StrategyOptions {
  system?: string;
  /** Chooses how to drive a model, once it is ready. By default it gets `system` and the tools, and calls them itself. */
  strategy?: (model: ChatModel, info: ModelInfo, load: Load) => Strategy | Promise<Strategy>;
}

/** The parts of a conversation that requests are made from. The model and sampling may change between turns. */
interface ConversationParts {
  readonly model: ChatModel;
  readonly sampling: Sampling;
  readonly tools: ToolRegistry;
}

/** Builds a conversation's requests to suit its model: it knows the window, the strategy and the tools on offer. */
export class RequestBuilder {
  readonly budget: Budget = new Budget();
  strategy: Strategy;
  readonly #settings: ConversationParts;
  readonly #choose: StrategyOptions["strategy"];
  /** Fixed for the conversation: a change would cost the server its prompt cache. */
  #specs: ToolSpec[] | undefined;
  #announced = "";

  constructor(settings: ConversationParts, { system, strategy }: StrategyOptions) {
    this.#settings = settings;
    this.#choose = strategy;
    const opening: Message[] = system ? [{ role: "system", content: system.toWellFormed() }] : [];
    this.strategy = { opening, offersTools: true, respond: runLoop };
  }

  /** Loads the model, and chooses the strategy with which it is to answer `message`. */
  async prepare(options: PrepareOptions, emit: (event: AgentEvent) => void, message?: Message): Promise<ModelInfo> {
    options.signal?.throwIfAborted();
    const { model, tools } = this.#settings;
    const [info, specs] = await Promise.all([
      model.prepare({ ...options, onEvent: emit }),
      this.#specs ?? tools.available().then((available) => available.map(toolSpec)),
    ]);
    this.#specs = specs;
    const event = { type: "model", id: model.id, engine: info.engine, contextSize: info.contextSize } as const;
    // The window is reset only when the model has changed, because an overflow may have shown it to be smaller than the
    // engine reports.
    const changed = JSON.stringify(event) !== this.#announced;
    if (changed) {
      this.#announced = JSON.stringify(event);
      this.budget.window = info.contextSize;
      emit(event);
    }
    await this.chooseStrategy(info, message);
    const fixed = changed ? this.budget.estimate(this.request({}, [])) : 0;
    if (fixed < info.contextSize * CROWDED_WINDOW_SHARE) return info;
    const cramped = `The instructions and tools take about ${fixed} of the model's ${info.contextSize} tokens, which leaves little room to work. Give it a larger context window.`;
    emit({ type: "notice", level: "warning", message: cramped });
    return info;
  }

  async chooseStrategy(info: ModelInfo, message: Message | undefined): Promise<void> {
    const [known, tools] = [{ ...info, contextSize: this.budget.window }, this.#specs ?? []];
    this.strategy = (await this.#choose?.(this.#settings.model, known, { tools, message })) ?? this.strategy;
  }

  /** A turn's settings, over the conversation's, over the strategy's. */
  sampling(forTurn: Sampling): Sampling {
    const layers = [this.strategy.sampling ?? {}, this.#settings.sampling, forTurn];
    const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
    return { maxTokens: DEFAULT_MAX_TOKENS, ...Object.fromEntries(given) };
  }

  request(sampling: Sampling, dialogue: readonly Message[]): ChatRequest {
    const { opening, shared, context, offersTools, tools = this.#specs } = this.strategy;
    return {
      ...this.sampling(sampling),
      messages: [...opening, ...withContext(context, dialogue)],
      ...(shared && { sharedMessages: opening.length }),
      ...(offersTools && tools?.length && { tools }),
    };
  }
}
