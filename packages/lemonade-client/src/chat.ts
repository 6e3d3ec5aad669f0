import type { ChatRequest, ModelError, ModelEvent } from "@gaia/core";
import type { ChatBody, ServedModel } from "./backends/backend.ts";
import { GENERIC } from "./backends/generic.ts";
import { BACKENDS } from "./backends/table.ts";
import { answerIn, Client, connectionErrorIn } from "./client.ts";
import { hiddenError, overflowError, serverError, streamCut } from "./errors.ts";
import { ChunkReader } from "./from-wire.ts";
import type { PromptMeter } from "./prompt-meter.ts";
import { ReplyLimits } from "./reply-limits.ts";
import { StallWatch } from "./stall-watch.ts";
import { toWire } from "./to-wire.ts";
import type { Transport } from "./transport.ts";

/** Streams one reply from a model that is ready. Fails if the model goes silent, or did not see the whole prompt. */
export async function* chat(
  transport: Transport,
  served: ServedModel,
  meter: PromptMeter,
  request: ChatRequest,
): AsyncGenerator<ModelEvent> {
  const { address, signal, stallTimeoutMs } = transport;
  const { backend, contextSize } = served;
  const body = toWire(request, served);
  const limits = new ReplyLimits(request, served, Buffer.byteLength(JSON.stringify(body)));
  const watch = new StallWatch(stallTimeoutMs);
  const wait = (): void => {
    const silence = limits.started ? "was silent in mid-reply" : "did not begin its reply";
    watch.expect(limits.timeouts, `${served.model} at ${address.root} ${silence}`);
  };
  const reader = new ChunkReader(request, served);
  try {
    wait();
    const watched = transport.until(watch.signal);
    if (backend.tryWhole && !meter.surelyFits(body, contextSize)) {
      const answer = await backend.tryWhole(watched, body);
      // Any other refusal is left to the real request.
      const error = answer.status >= 400 ? explainRefusal(answer, served, transport) : undefined;
      if (error?.code === "context_overflow") throw error;
      wait();
    }
    for await (const chunk of chunks(watched, served, body)) {
      for (const event of reader.read(chunk)) {
        const advances = limits.advances(event);
        // The watch is paused while our consumer handles the event, since that time is not the model's silence.
        if (advances) watch.stop();
        yield event;
        if (advances) wait();
      }
      if (reader.stopped) break;
    }
  } catch (error) {
    if (!watch.signal.aborted) throw error;
  } finally {
    watch.stop();
  }
  signal?.throwIfAborted();
  // A reply that has finished is whole, even if the server then leaves the connection open.
  const closing = reader.end();
  if (!closing)
    throw watch.signal.reason ?? (backend.hidesErrors ? hiddenError(backend.name, address) : streamCut(address));

  const { counts } = reader;
  const tokens = counts?.usage.promptTokens ?? 0;
  if (counts && backend.cutsPrompts && meter.wasCut(body, tokens, contextSize)) {
    // A count within the window is of the truncated prompt, not of what was sent, so it is not reported.
    throw overflowError({ contextSize, promptTokens: tokens > contextSize ? tokens : undefined });
  }
  if (counts) meter.record(body, counts);
  yield* closing;
}

async function* chunks(transport: Transport, served: ServedModel, body: ChatBody): AsyncGenerator<unknown> {
  const { address, signal } = transport;
  let started = false;
  try {
    for await (const chunk of await new Client(transport, served.api).chat.completions.create(body)) {
      signal?.throwIfAborted();
      started = true;
      yield chunk;
    }
  } catch (error) {
    const answer = answerIn(error);
    if (!answer) throw connectionErrorIn(error, address) ?? streamCut(address, error);
    const refused = explainRefusal(answer, served, transport);
    const mayBeTheCap = served.backend.capMustFit && body.max_tokens && !started;
    if (refused.code !== "context_overflow" || !mayBeTheCap) throw refused;
    // Tries again without `max_tokens`. If the prompt alone fits, the window ends the reply before that limit would
    // have.
    yield* chunks(transport, served, { ...body, max_tokens: undefined });
  }
}

/** Every backend's wording is tried, since a gateway can hide which backend wrote the error. */
function explainRefusal(
  answer: { status?: number; body: unknown },
  { model }: ServedModel,
  { address }: Transport,
): ModelError {
  return serverError(
    answer,
    model,
    address,
    [...BACKENDS, GENERIC].map(({ errors }) => errors),
  );
}
