import { type ChatRequest, ModelError, type ModelEvent } from "@gaia/core";
import type { LlamaGrammarEvaluationState, Token } from "node-llama-cpp";
import { ReplyReader } from "../chat/reply-reader.ts";
import type { Engine } from "./load.ts";
import { samplingOptions } from "./sampling.ts";
import { countSharedTokens } from "./shared-start.ts";

/** Writes one reply. It ends where the window does, so the library never drops old tokens to make room. */
export async function generate(
  engine: Engine,
  request: ChatRequest,
  signal: AbortSignal,
  emit: (event: ModelEvent) => void,
  onToken?: () => void,
): Promise<void> {
  const { model, cache, template, vocabulary } = engine;
  const { dialect } = template;
  const shield = (content: string): string => vocabulary.shield(content);
  const { text, opening, stop } = template.render(request, shield);
  const prompt = vocabulary.tokenize(text);
  const limit = Math.min(roomAfter(prompt.length, engine.info.contextSize), request.maxTokens ?? Infinity);
  if (request.messages.some((message) => message.role === "user" && message.images?.length)) {
    emit({ type: "notice", level: "warning", message: "The embedded engine cannot see images; they were left out." });
  }
  const shared = countSharedTokens(request, prompt, (other) =>
    vocabulary.tokenize(template.render(other, shield).text),
  );
  const { tail, cachedTokens } = await cache.prefill({ tokens: prompt, shared }, signal, emit);
  signal.throwIfAborted();

  const reader = new ReplyReader(dialect, { tools: request.tools, stop }, emit);
  const decode = vocabulary.decoder(template.syntax);
  let grammar: LlamaGrammarEvaluationState | undefined;
  // A grammar holds from the opening of a call to its end; prose is left free.
  const read = async (piece: string): Promise<void> => {
    reader.push(piece);
    const call = reader.openCall;
    if (call === undefined) grammar = undefined;
    else if (dialect.grammar && call.trim() === "")
      grammar ??= await engine.startGrammar(dialect.grammar(request.tools ?? []));
  };
  await read(opening);
  if (request.prefill) reader.continueFrom(request.prefill);

  const written: Token[] = [];
  const options = { ...samplingOptions(model, request, written), grammarEvaluationState: () => grammar };
  let reason: "stop" | "length" = "stop";
  let firstTokenAt: number | undefined;
  for await (const token of cache.sequence.evaluate(tail, options)) {
    signal.throwIfAborted();
    onToken?.();
    firstTokenAt ??= performance.now();
    written.push(token);
    await read(decode(token));
    if (reader.stopped) break;
    signal.throwIfAborted();
    if (written.length >= limit) {
      reason = "length";
      break;
    }
  }
  reader.end();
  const seconds = (performance.now() - (firstTokenAt ?? 0)) / 1000;
  const speed = written.length > 1 && { tokensPerSecond: (written.length - 1) / seconds };
  const usage = { promptTokens: prompt.length, cachedTokens, completionTokens: written.length, ...speed };
  emit({ type: "finish", reason, usage });
}

function roomAfter(promptTokens: number, contextSize: number): number {
  if (promptTokens < contextSize) return contextSize - promptTokens;
  const message =
    `The request has ${promptTokens} tokens and the model's window holds ${contextSize}. ` +
    "Shorten the conversation or raise the context size.";
  throw new ModelError("context_overflow", message, { contextSize, promptTokens });
}
