import type { Budget } from "../context/budget.ts";
import type { History } from "../context/history.ts";
import type { Cut } from "../context/view.ts";
import type { ChatModel, ChatRequest, Message, ModelInfo, Sampling, ToolSpec } from "../model/chat-model.ts";
import type { ToolRegistry } from "../tools/registry.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { AgentEvent } from "./events.ts";
import type { Steering } from "./steering.ts";

/** The state and services of one turn: all that happens between a user's message and the answer to it. */
export interface Turn {
  readonly model: ChatModel;
  readonly tools: ToolRegistry;
  readonly history: History;
  readonly budget: Budget;
  /** The messages that start every request of the loop. Compaction never removes them. */
  readonly system: readonly Message[];
  /** The user's settings, over the model's defaults. */
  readonly sampling: Sampling;
  readonly maxSteps: number;
  readonly maxTokens: number;
  readonly signal: AbortSignal;
  /** Undefined if the front end cannot pass on messages during the turn. */
  readonly steering: Steering | undefined;
  /**
   * Set by a workflow that reads `steering` itself. It runs before each of the workflow's own requests and calls, and is
   * given the call unless that is `approved` already. It throws to keep that from happening.
   */
  beforeAction?: ((call?: PlannedCall) => Promise<void>) | undefined;
  /** The replies asked for so far. */
  steps: number;
  emit(event: AgentEvent): void;
  /** Loads the model, once. A turn that needs no model never calls it. */
  prepare(): Promise<ModelInfo>;
  /**
   * Sets the context window to a size that the server has reported. True if it is a new, small size, so that the
   * strategy was chosen again.
   */
  resize(window: number): Promise<boolean>;
  /** Builds the next request from the history. With `cut`, builds the request that would follow that compaction. */
  request(cut?: Cut): ChatRequest;
  /** What the strategy adds to a result for the model. */
  notesFor(call: FinishedCall): Promise<string>;
  /** Lets the strategy add to a message that the loop has taken from `steering`. */
  afterMessage(text: string): Promise<void>;
}

/** A call that a workflow is about to make. */
export interface PlannedCall {
  name: string;
  args: Readonly<Record<string, unknown>>;
}

/** A call whose result is about to join the history. */
export interface FinishedCall {
  /** As the model gave them. */
  args: Readonly<Record<string, unknown>>;
  result: ToolResult;
  /** How many characters of notes were already added to this step's earlier results. */
  notesSoFar: number;
}

/** What a turn ends with, unless it fails. */
export interface Answer {
  text: string;
  /** It stopped at the token limit. */
  truncated?: boolean;
}

/** The work of one turn. It fails by throwing, a `TurnError` if the cause is expected. */
export type Workflow = (turn: Turn) => Promise<Answer>;

/** What a strategy has to fit into the window. */
export interface Load {
  /** Every tool that can work here. */
  tools: readonly ToolSpec[];
  /** The message that the turn is to answer, if it has one. */
  message?: Message;
}

/** How a conversation drives one model. */
export interface Strategy {
  /** The messages that every request starts with. */
  opening: readonly Message[];
  /** Whether `opening` is the same in every conversation and holds nothing private, so that it may be cached on disk. */
  shared?: boolean;
  /** What the model must know of this conversation's surroundings. It goes before the first message. */
  context?: string;
  /** As `context`, for what goes out of date. It is logged, so that a resumed conversation reads as it did. */
  introduction?: () => Promise<string>;
  /** Text for the model to read after a call's result, such as the rules of the folder that it came from. */
  notesFor?: (turn: Turn, call: FinishedCall) => Promise<string>;
  /** Adds to the history what goes with a message that came during the turn, such as the files that it names. */
  afterMessage?: (turn: Turn, text: string) => Promise<void>;
  /** Whether requests describe the tools. */
  offersTools: boolean;
  /** The tools that are described, if not all. The others can still be called. */
  tools?: readonly ToolSpec[];
  /** For what the user has not set. */
  sampling?: Sampling;
  /** Answers the message that ends the history, and adds its answer there. */
  respond: Workflow;
}
