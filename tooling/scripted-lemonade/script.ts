/** A string is plain text. */
export type LemonadeReply = string | ReplyParts;

export interface ReplyParts {
  reasoning?: string;
  /** A list gives the exact chunks; a string is sent word by word. */
  text?: string | readonly string[];
  /** String arguments are sent as they are, so they can be broken on purpose. */
  calls?: readonly { name: string; arguments?: unknown }[];
  /**
   * How the reply ends after its parts. `never` hangs, `cut` closes the stream without a finish, `dropped` breaks the
   * connection, and `killed` is the backend dying.
   */
  finish?: "stop" | "length" | "never" | "cut" | "dropped" | "killed";
  /** The reply stays silent after its headers until this settles. */
  gate?: Promise<unknown>;
  /** The reply waits for this between its text and its calls, as on a server that sends only whole calls. */
  callGate?: Promise<unknown>;
  /** The reply waits for this after its parts, before it ends. */
  finishGate?: Promise<unknown>;
  /** Sent over and over after the parts, until the client hangs up. */
  repeat?: { text: string } | { reasoning: string };
  /** Sent over and over while the reply waits for a gate or never ends: a comment, or a chunk with nothing in it. */
  keepAlive?: "comment" | "chunk";
  /** Sent as an error event after the parts, inside the 200 stream. */
  streamError?: unknown;
  /** Sent in place of a reply. A string body goes as it is. */
  httpError?: { status: number; body: unknown };
  /** The engine fails with this message after the parts, and the backend reports that in its own way. */
  fails?: string;
  /** Replaces the estimates. */
  usage?: { promptTokens?: number; cachedTokens?: number; completionTokens?: number };
}

export interface WireCall {
  id: string;
  type: string;
  function: { name: string; arguments: string };
}

export interface WireMessage {
  role: string;
  content?: string | { type: string; [field: string]: unknown }[] | null;
  reasoning_content?: string;
  tool_call_id?: string;
  tool_calls?: WireCall[];
}

export interface ChatBody {
  model: string;
  messages: WireMessage[];
  tools?: { type: string; function: { name: string; description: string; parameters: unknown } }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  ctx_size?: number;
  max_tokens?: number;
  stop?: string[];
  [field: string]: unknown;
}

export interface RecordedRequest {
  method: string;
  path: string;
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
  /** The size of the raw body. */
  bytes: number;
  /** Turns true if the client leaves before the answer has ended. */
  hungUp: boolean;
}

/** A chat request's body, with what the server made of it. */
export interface RecordedChat extends ChatBody {
  readonly bytes: number;
  readonly hungUp: boolean;
  /** What the model got to read. */
  prompt: string;
  /** Whether the backend shortened that without a word. */
  cut: boolean;
  promptTokens: number;
  cachedTokens: number;
  /** Why the server itself refused it. Such a request uses up no reply. */
  rejected?: string;
}

export type LemonadeScript =
  readonly LemonadeReply[] | ((chat: RecordedChat, index: number) => LemonadeReply | Promise<LemonadeReply>);

export interface ScriptedModelEntry {
  id: string;
  downloaded?: boolean;
  /** In gigabytes. */
  size?: number;
  /** Whether the catalogue leaves the size out, so that only the download tells it. */
  hidesSize?: boolean;
  maxContext?: number;
  /** The size that it is loaded at when the server starts. */
  loadedAt?: number;
  /** The most that a load is granted, whatever it asks for. */
  grants?: number;
  pinned?: boolean;
  /** Behind Lemonade, `flm`, `ryzenai-llm` and `vllm` pick those backends' personalities. */
  recipe?: string;
  /** Other names that the user has given it in Lemonade. */
  aliases?: string[];
  /** The size that the user has saved for it in Lemonade. */
  savedSize?: number;
  /** Other options that it is loaded with in Lemonade, such as `llamacpp_args`. */
  loadOptions?: Record<string, unknown>;
  /** Its own sampling on Ollama or llama-server, by their names. */
  sampling?: Record<string, number>;
  /** RyzenAI's `max_prompt_length`; 2048 by default. */
  promptLimit?: number;
  /** Whether RyzenAI reports a prompt's size after cutting it, as its later versions do. */
  countsAfterCut?: boolean;
  /** Whether LM Studio is set to drop the middle of a conversation that does not fit. */
  cutsMiddle?: boolean;
  /** Where Ollama sends the requests for a cloud model. */
  remoteHost?: string;
  labels?: string[];
  /** Whether its template leaves `tools` out of the prompt. */
  ignoresTools?: boolean;
  /** Whether its template leaves the calls of earlier replies out of the prompt, as SmolLM3's does. */
  dropsCalls?: boolean;
  /** Whether its template demands that user and assistant alternate, and refuses an empty reply, as Mistral's do. */
  strictRoles?: boolean;
  /** The number of weights, which llama-server tells. */
  parameters?: number;
  /** Makes loading fail with this message. */
  loadError?: string;
  /** Makes the download fail halfway with this message. */
  pullError?: string;
  /** The download stops halfway until this settles. */
  pullGate?: Promise<unknown>;
}

export type Flavour =
  "lemonade" | "llama-server" | "fastflowlm" | "ryzenai" | "ollama" | "lm-studio" | "vllm" | "openai";

export interface ScriptedLemonadeOptions {
  replies?: LemonadeScript;
  /** By default Gemma-4-E4B-it-GGUF, downloaded but not loaded, and Qwen3-0.6B-GGUF, not downloaded. */
  models?: readonly ScriptedModelEntry[];
  /** The others have no Lemonade routes, and serve their downloaded models at `contextSize` under `/v1`. */
  flavour?: Flavour;
  contextSize?: number;
  apiKey?: string;
  /** What Lemonade works out for a model with no size of its own; 4096 where it cannot measure the memory. */
  autoSize?: number;
  /** The size that Lemonade is set to use for all models. */
  globalSize?: number;
  /** Whether Lemonade has yet to download its llama.cpp backend, which a load then does unasked. */
  backendMissing?: boolean;
  /** Whether the backend that Lemonade has started is out of reach, as in a container. */
  hidesBackend?: boolean;
  /** As before version 11: only `/load` sets the window. */
  ignoresChatContextSize?: boolean;
  /** How a streamed request learns of an overflow: an error event (Lemonade), a 400 (the others), or an empty stream. */
  overflow?: "event" | "status" | "cut";
  /**
   * What is sent back of a last assistant message, before the scripted text that continues it. llama-server's versions
   * differ; by default all of it is.
   */
  prefillEcho?: "whole" | "trimmed" | "none";
  bytesPerToken?: number;
  /** Counts digits apart, so that a file of numbers is far longer than its size suggests. */
  tokensPerDigit?: number;
  /** What `/system-info` tells of the disk for models; a terabyte by default. `null` tells nothing, as older servers do. */
  freeBytes?: number | null;
  /** Makes `/pull` refuse. */
  offline?: boolean;
  host?: "127.0.0.1" | "::1";
  /** For starting again where a closed server was. By default the system picks one. */
  port?: number;
}
