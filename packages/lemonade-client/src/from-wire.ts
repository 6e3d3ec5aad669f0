import { type ChatRequest, type ModelEvent, tryJson, type Usage } from "@gaia/core";
import type { Counts, ServedModel } from "./backends/backend.ts";
import { DEFAULT_MAX_TOKENS } from "./defaults.ts";
import { at, listAt, positiveAt, stringAt } from "./json.ts";
import { PrefillEcho } from "./prefill-echo.ts";
import { StopSequences } from "./stop-sequences.ts";

interface PartialCall {
  index: unknown;
  name: string;
  arguments: string;
}

/** Turns the chunks of one reply into events. */
export class ChunkReader {
  readonly #calls: PartialCall[] = [];
  readonly #echo: PrefillEcho | undefined;
  readonly #stop: StopSequences | undefined;
  readonly #served: ServedModel;
  readonly #maxTokens: number;
  #finish: string | undefined;
  #usage: unknown;
  #timings: unknown;

  constructor({ prefill, stop, maxTokens = DEFAULT_MAX_TOKENS }: ChatRequest, served: ServedModel) {
    this.#echo = prefill ? new PrefillEcho(prefill) : undefined;
    this.#stop = stop?.length && !served.backend.obeysStop ? new StopSequences(stop) : undefined;
    this.#served = served;
    this.#maxTokens = maxTokens;
  }

  /** Whether the text has reached a stop sequence that the backend ignores. Nothing more is to be read. */
  get stopped(): boolean {
    return this.#stop?.reached ?? false;
  }

  get counts(): Counts | undefined {
    const usage = readUsage(this.#usage, this.#timings);
    return usage && (this.#served.backend.count?.(usage, this.#usage) ?? { usage });
  }

  *read(chunk: unknown): Generator<ModelEvent> {
    this.#usage = at(chunk, "usage") ?? this.#usage;
    this.#timings = at(chunk, "timings") ?? this.#timings;
    const total = positiveAt(chunk, "prompt_progress", "total");
    if (total) {
      const done = positiveAt(chunk, "prompt_progress", "processed") ?? 0;
      yield { type: "progress", phase: "prompt", message: "Reading the prompt", done, total };
    }
    const [choice] = listAt(chunk, "choices");
    if (this.#finish !== "length") this.#finish = stringAt(choice, "finish_reason") ?? this.#finish;
    const delta = at(choice, "delta") ?? at(choice, "message");
    const reasoning = stringAt(delta, "reasoning_content") ?? stringAt(delta, "reasoning");
    if (reasoning) yield { type: "reasoning", text: reasoning };
    const content = stringAt(delta, "content") ?? "";
    const text = (this.#echo ?? this.#stop)?.push(content) ?? content;
    if (text) yield { type: "text", text };
    if (this.stopped) return;
    for (const part of listAt(delta, "tool_calls")) yield this.#addToCall(part);
  }

  /** The closing events, or undefined if the reply never finished. Calls wait for this: NPUs send theirs last. */
  end(): ModelEvent[] | undefined {
    const reason = this.#reason();
    if (!reason) return undefined;
    const usage = this.counts?.usage;
    const text = (this.#echo ?? this.#stop)?.end();
    return [
      ...(text ? [{ type: "text" as const, text }] : []),
      ...this.#calls.map((call): ModelEvent => {
        const mayBeCut = reason === "length" && call === this.#calls.at(-1);
        return { type: "call", name: call.name, arguments: call.arguments || (mayBeCut ? "" : "{}") };
      }),
      { type: "finish", reason, ...(usage && { usage }) },
    ];
  }

  #reason(): "stop" | "length" | undefined {
    if (this.stopped) return "stop";
    const { backend, contextSize } = this.#served;
    const { counts } = this;
    const reported = this.#finish ?? (backend.omitsFinish && counts ? "stop" : undefined);
    // vLLM says `abort` or `error` for a reply that it gave up on.
    if (reported === undefined || reported === "abort" || reported === "error") return undefined;
    const limits = { window: counts?.window ?? contextSize, maxTokens: this.#maxTokens };
    return reported === "length" || (counts && backend.ranOut?.(counts.usage, limits)) ? "length" : "stop";
  }

  #addToCall(part: unknown): ModelEvent {
    const index = at(part, "index");
    const name = stringAt(part, "function", "name");
    const given = at(part, "function", "arguments") ?? "";
    const text = typeof given === "string" ? given : JSON.stringify(given);
    let call = this.#calls.findLast((each) => each.index === index || index === undefined);
    // NPUs give every call one index and id, so a name starts a call, unless it is only repeated in mid-arguments.
    if (!call || (name && (name !== call.name || tryJson(call.arguments) !== undefined))) {
      call = { index, name: name ?? "", arguments: "" };
      this.#calls.push(call);
    }
    call.arguments += text;
    return { type: "call_delta", name: call.name, text };
  }
}

function readUsage(usage: unknown, timings: unknown): Usage | undefined {
  const cachedTokens =
    positiveAt(usage, "prompt_tokens_details", "cached_tokens") ?? positiveAt(timings, "cache_n") ?? 0;
  const promptTokens = positiveAt(usage, "prompt_tokens") ?? cachedTokens + (positiveAt(timings, "prompt_n") ?? 0);
  if (promptTokens === 0) return undefined;
  const completionTokens = positiveAt(usage, "completion_tokens") ?? positiveAt(timings, "predicted_n") ?? 0;
  const tokensPerSecond = positiveAt(timings, "predicted_per_second") ?? positiveAt(usage, "decoding_speed_tps");
  // For a single token llama.cpp claims a million a second.
  const isMeasured = tokensPerSecond !== undefined && completionTokens > 1;
  return { promptTokens, cachedTokens, completionTokens, ...(isMeasured && { tokensPerSecond }) };
}
