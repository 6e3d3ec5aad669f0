import type { IncomingMessage } from "node:http";
import type { ChatRequest, ModelEvent } from "@gaia/core";
import type { OpenAI } from "openai";
import { APIError } from "openai/core/error";
import { Stream } from "openai/core/streaming";
import type { Served } from "./backend.ts";
import { serverError, streamCut } from "./errors.ts";
import { ReplyReader } from "./from-wire.ts";
import { ReplyLimits } from "./reply-limits.ts";
import { StallWatch } from "./stall-watch.ts";
import { toWire } from "./to-wire.ts";
import type { Transport } from "./transport.ts";

/** A client with no logger. Without a client, the SDK prints a chunk that it cannot parse to the console. */
const SILENT = {} as OpenAI;

/** Streams one reply from a model that is ready, and hangs up if it goes silent. */
export async function* chat(transport: Transport, served: Served, request: ChatRequest): AsyncGenerator<ModelEvent> {
  const { address, signal, stallTimeoutMs } = transport;
  const body = JSON.stringify(toWire(request, served));
  const limits = new ReplyLimits(request, served, Buffer.byteLength(body));
  const watch = new StallWatch(stallTimeoutMs);
  const wait = (): void => {
    const silence = limits.started ? "was silent in mid-reply" : "did not begin its reply";
    watch.expect(limits.timeouts, `${served.model} at ${address.root} ${silence}`);
  };
  const reader = new ReplyReader(request.prefill);
  try {
    wait();
    for await (const chunk of chunks(transport.until(watch.signal), served, body)) {
      for (const event of reader.read(chunk)) {
        const advances = limits.advances(event);
        // The time that our own reader takes is no silence of the model's.
        if (advances) watch.stop();
        yield event;
        if (advances) wait();
      }
    }
  } catch (error) {
    if (!watch.signal.aborted) throw error;
  } finally {
    watch.stop();
  }
  signal?.throwIfAborted();
  // A reply that has finished is whole, even if the server then leaves the connection open.
  const closing = reader.end();
  if (!closing) throw watch.signal.reason ?? streamCut(address);
  yield* closing;
}

/**
 * Of the SDK this takes the stream reader alone: the client class loads Node's whole `fetch` just to build headers,
 * and reads OPENAI_* variables that are meant for another server.
 */
async function* chunks(transport: Transport, served: Served, body: string): AsyncGenerator<unknown> {
  const { address, signal } = transport;
  const response = await transport.open(`${served.api}/chat/completions`, body);
  if ((response.statusCode ?? 0) >= 300) throw serverError(await transport.read(response), served.model, address);
  try {
    for await (const chunk of Stream.fromSSEResponse(asResponse(response, transport), new AbortController(), SILENT)) {
      signal?.throwIfAborted();
      yield chunk;
    }
  } catch (error) {
    if (error instanceof APIError && error.error) throw serverError({ body: error.error }, served.model, address);
    throw streamCut(address, error);
  } finally {
    response.destroy();
  }
}

/** As much of a `Response` as the SDK reads from a stream. A real one would copy every chunk through a web stream. */
function asResponse(response: IncomingMessage, transport: Transport): Response {
  // A server that ignores `stream` sends the whole reply, which reads as a single chunk.
  const whole = response.headers["content-type"]?.startsWith("application/json");
  const body = whole ? asEvents(transport.text(response)) : response;
  return { headers: new Map(), body } as unknown as Response;
}

async function* asEvents(pending: Promise<string>): AsyncGenerator<string> {
  const text = await pending;
  yield text.trimStart().startsWith("{") ? `data: ${text.replace(/[\r\n]/g, " ")}\n\n` : text;
}
