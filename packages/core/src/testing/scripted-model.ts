import { untilAborted } from "../abort.ts";
import type { ChatModel, ChatRequest, ModelEvent, ModelInfo, Usage } from "../model/chat-model.ts";

/** One reply of a `ScriptedModel`. A string is plain text, and an error is thrown. */
export type ScriptedReply =
  | string
  | Error
  | {
      reasoning?: string;
      text?: string;
      /** String arguments are sent as they are, so they can be broken on purpose. */
      calls?: { name: string; arguments?: unknown }[];
      /** `never` hangs until the request is aborted. */
      finish?: "stop" | "length" | "never";
      usage?: Usage;
    };

export type Script = readonly ScriptedReply[] | ((request: ChatRequest, index: number) => ScriptedReply);

/** The model's id, and what `prepare` tells of it. */
export interface ScriptedModelOptions extends Partial<Omit<ModelInfo, "engine">> {
  id?: string;
}

/**
 * A model that replays replies and records what it was asked, for tests. With `supports.prefill`, a reply's text
 * follows the request's prefill, unless it already begins with it.
 */
export class ScriptedModel implements ChatModel {
  readonly id: string;
  readonly requests: ChatRequest[] = [];
  readonly #script: Script;
  readonly #info: ModelInfo;

  constructor(script: Script, { id = "scripted", contextSize = 16_384, ...info }: ScriptedModelOptions = {}) {
    this.id = id;
    this.#script = script;
    this.#info = { contextSize, engine: "a script", ...info };
  }

  async prepare(): Promise<ModelInfo> {
    return this.#info;
  }

  async *stream(request: ChatRequest, signal: AbortSignal = new AbortController().signal): AsyncIterable<ModelEvent> {
    signal.throwIfAborted();
    const index = this.requests.push(structuredClone(request)) - 1;
    const scripted = typeof this.#script === "function" ? this.#script(request, index) : this.#script[index];
    if (scripted === undefined) throw new Error(`The script has no reply for request ${index + 1}.`);
    if (scripted instanceof Error) throw scripted;
    const {
      reasoning,
      text,
      calls = [],
      finish = "stop",
      usage,
    } = typeof scripted === "string" ? { text: scripted } : scripted;

    for (const word of words(reasoning)) yield { type: "reasoning", text: word };
    const prefill = this.#info.supports?.prefill && request.prefill;
    if (prefill && !text?.startsWith(prefill)) yield { type: "text", text: prefill };
    for (const word of words(text)) yield { type: "text", text: word };
    for (const { name, arguments: args = {} } of calls) {
      yield { type: "call", name, arguments: typeof args === "string" ? args : JSON.stringify(args) };
    }
    if (finish === "never") await untilAborted(new Promise(() => {}), signal);
    else yield { type: "finish", reason: finish, ...(usage && { usage }) };
  }
}

function words(text = ""): string[] {
  return text.match(/\s*\S+|\s+/g) ?? [];
}
