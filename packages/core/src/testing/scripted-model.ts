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

/** A model that replays replies and records what it was asked, for tests. */
export class ScriptedModel implements ChatModel {
  readonly id: string = "scripted";
  readonly requests: ChatRequest[] = [];
  readonly #script: Script;
  readonly #contextSize: number;

  constructor(script: Script, { contextSize = 16_384 }: { contextSize?: number } = {}) {
    this.#script = script;
    this.#contextSize = contextSize;
  }

  async prepare(): Promise<ModelInfo> {
    return { contextSize: this.#contextSize, engine: "a script" };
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
