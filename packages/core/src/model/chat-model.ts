/** A call as it stands in the history. */
export interface ToolCall {
  id: string;
  name: string;
  /** Always a valid JSON object: servers reject a history that holds anything else. */
  arguments: string;
}

export interface SystemMessage {
  role: "system";
  content: string;
}

export interface UserMessage {
  role: "user";
  content: string;
  /** Image URLs (usually `data:`), for models that can see. */
  images?: string[];
}

export interface AssistantMessage {
  role: "assistant";
  content: string;
  reasoning?: string;
  toolCalls?: ToolCall[];
}

export interface ToolMessage {
  role: "tool";
  callId: string;
  name: string;
  content: string;
}

export type Message = SystemMessage | UserMessage | AssistantMessage | ToolMessage;

export type JsonSchema = Record<string, unknown>;

/** A tool as the model is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** The tool is called only by its exact name, never by a near miss. This field is not sent to the model. */
  exactName?: boolean;
}

/** What is left out is left to the model's own defaults. */
export interface Sampling {
  maxTokens?: number;
  temperature?: number;
  topP?: number;
  topK?: number;
  minP?: number;
  seed?: number;
  /** The reply ends before the first of these that the model writes. They are not looked for in a `prefill`. */
  stop?: string[];
  presencePenalty?: number;
  frequencyPenalty?: number;
  thinking?: boolean;
}

/** The part of sampling that belongs to a model, not to a request. */
export type ModelSampling = Pick<Sampling, "temperature" | "topP" | "topK" | "minP">;

export interface ChatRequest extends Sampling {
  messages: readonly Message[];
  tools?: readonly ToolSpec[];
  /** Makes the model call a tool, on engines that can enforce it. */
  requireTool?: boolean;
  /** Holds the reply to JSON of this schema, on engines that can enforce it. Not for a request with tools. */
  jsonSchema?: JsonSchema;
  /**
   * Text that the reply must begin with. Where `supports.prefill` is true, the model continues from it without thinking,
   * `requireTool` is ignored, and the text events hold it once, at their start. Elsewhere it is ignored.
   */
  prefill?: string;
  /**
   * How many leading messages are the same in every conversation and hold nothing private. An engine may keep its
   * prompt cache for them and the tools on disk. By default nothing is kept.
   */
  sharedMessages?: number;
}

export interface Usage {
  /** The whole prompt, the cached part included. */
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
  tokensPerSecond?: number;
}

/** Something slow is under way. `done` and `total` are bytes for a download and tokens for a prompt. */
export interface ProgressEvent {
  type: "progress";
  phase: "download" | "load" | "prompt" | "compact" | "scripts";
  message: string;
  done?: number;
  total?: number;
}

/** Something that the user should be told once. */
export interface NoticeEvent {
  type: "notice";
  level: "info" | "warning";
  message: string;
}

export type ModelEvent =
  | ProgressEvent
  | NoticeEvent
  | { type: "text"; text: string }
  /** With `replacesText`, the reply's text so far has turned out to be thinking: it is void, and comes again as reasoning. */
  | { type: "reasoning"; text: string; replacesText?: true }
  /** Part of a call's arguments while they are being written; for display only. */
  | { type: "call_delta"; name: string; text: string }
  /** A call as the model wrote it: its arguments may be cut off or not JSON at all. */
  | { type: "call"; name: string; arguments: string }
  /** The last event. After `length`, the last call may be incomplete however it looks. */
  | { type: "finish"; reason: "stop" | "length"; usage?: Usage };

/** What the server or the chat template reports. What is left out is unknown. */
export interface ModelSupport {
  /** Whether the template shows the model a request's `tools`. */
  tools?: boolean;
  /** Whether the template keeps the calls of earlier replies. */
  callsInHistory?: boolean;
  /** Whether the engine continues from a request's `prefill`. */
  prefill?: boolean;
}

/** Where a model runs. Left out wherever the server does not tell. */
export type Device = "CPU" | "GPU" | "NPU" | "GPU and CPU" | "NPU and GPU";

export interface ModelInfo {
  /** The window that the engine really enforces, in tokens. */
  contextSize: number;
  /** What serves the model, for people: "Lemonade Server at http://localhost:13305". */
  engine: string;
  /** True if the server does not tell its window, so that `contextSize` is an assumption. */
  contextAssumed?: boolean;
  /** The program that runs the weights, directly or behind Lemonade: "llama-server", "FastFlowLM", "Ollama". */
  backend?: string;
  device?: Device;
  /** The name that the model's file gives it, which stays the same when the file is renamed. */
  name?: string;
  /** The number of weights. */
  parameters?: number;
  supports?: ModelSupport;
  /** What the server is set up to use for this model, by the user or by its own catalogue. */
  sampling?: ModelSampling;
}

export interface ModelListing {
  id: string;
  downloaded: boolean;
  sizeBytes?: number;
  /** Whether it is in memory now. */
  loaded?: boolean;
  /** Whether the server passes its requests on to a cloud service. */
  remote?: boolean;
  /** As in `ModelInfo`. */
  backend?: string;
  device?: Device;
  /** Whether it has tool calling of its own on this backend. Left out if that shows only once it is loaded. */
  tools?: boolean;
}

export interface PrepareOptions {
  signal?: AbortSignal;
  onEvent?: (event: ProgressEvent | NoticeEvent) => void;
  /** Asked before any download. Without it, a model that is not on disk fails with `download_declined`. */
  confirmDownload?: (download: { model: string; sizeBytes?: number }) => Promise<boolean>;
}

/** A chat model. Its methods fail with a `ModelError`, or with the signal's reason once that is aborted. */
export interface ChatModel {
  readonly id: string;
  /** Downloads and loads the model as needed. Called before every turn, so it is cheap when there is nothing to do. */
  prepare(options?: PrepareOptions): Promise<ModelInfo>;
  /** One reply. Aborting the signal, or leaving the loop early, stops the engine's work on it. */
  stream(request: ChatRequest, signal?: AbortSignal): AsyncIterable<ModelEvent>;
  /** The models that the same engine could serve. `onEvent` is told of a server that had to be looked for. */
  list?(signal?: AbortSignal, onEvent?: PrepareOptions["onEvent"]): Promise<ModelListing[]>;
  close?(): Promise<void>;
}
