import type { IncomingMessage } from "node:http";
import { type ChatRequest, collectReply, ModelError, type ModelEvent } from "@gaia/core";
import { APIError, OpenAI } from "openai";
import type { Served } from "./backend.ts";
import { serverError, streamCut } from "./errors.ts";
import { ReplyReader } from "./from-wire.ts";
import { toWire } from "./to-wire.ts";
import type { Transport } from "./transport.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Streams one reply from a model that is ready. */
export async function* chat(transport: Transport, served: Served, request: ChatRequest): AsyncGenerator<ModelEvent> {
  const { address, signal } = transport;
  let response: IncomingMessage | undefined;
  let failure: unknown;
  const client = new OpenAI({
    baseURL: served.api,
    // The transport writes the headers, so neither this key nor anything from OPENAI_* variables is sent.
    apiKey: "unused",
    logLevel: "off",
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    fetch: async (url, init) => {
      try {
        response = await transport.open(String(url), String(init?.body));
        return await asResponse(response, transport, served);
      } catch (error) {
        // The SDK would replace it with an error of its own, and drop the cause of some.
        failure = error;
        throw error;
      }
    },
  });

  const body = toWire(request, served);
  const reader = new ReplyReader();
  try {
    for await (const chunk of await client.chat.completions.create(body)) {
      signal?.throwIfAborted();
      yield* reader.read(chunk);
    }
  } catch (error) {
    if (failure) throw failure;
    if (error instanceof APIError && error.error) throw serverError({ body: error.error }, served.model, address);
    throw streamCut(address, error);
  } finally {
    response?.destroy();
  }
  signal?.throwIfAborted();
  const closing = reader.end();
  if (!closing) throw streamCut(address);
  yield* closing;
}

/** Whether the model's template drops tools, which llama.cpp does silently: a tool then adds nothing to a prompt. */
export async function ignoresTools(transport: Transport, served: Served): Promise<boolean> {
  const promptTokens = async (tools: ChatRequest["tools"]): Promise<number | undefined> => {
    const request: ChatRequest = { messages: [{ role: "user", content: "Hi" }], tools, maxTokens: 1 };
    return (await collectReply(chat(transport, served, request))).usage?.promptTokens;
  };
  try {
    const without = await promptTokens([]);
    const tool = { name: "wait", description: "Waits.", parameters: { type: "object", properties: {} } };
    return without !== undefined && without === (await promptTokens([tool]));
  } catch (error) {
    if (error instanceof ModelError && error.code === "malformed_reply") return false;
    throw error;
  }
}

/** As much of a `Response` as the SDK reads from a stream. A real one would copy every chunk through a web stream. */
async function asResponse(response: IncomingMessage, transport: Transport, { model }: Served): Promise<Response> {
  const status = response.statusCode ?? 0;
  if (status >= 300) throw serverError(await transport.read(response), model, transport.address);
  // A server that ignores `stream` sends the whole reply, which reads as a single chunk.
  const whole = response.headers["content-type"]?.startsWith("application/json");
  const body = whole ? asEvents(transport.text(response)) : response;
  return { ok: true, status, headers: new Map(), body } as unknown as Response;
}

async function* asEvents(pending: Promise<string>): AsyncGenerator<string> {
  const text = await pending;
  yield text.trimStart().startsWith("{") ? `data: ${text.replace(/[\r\n]/g, " ")}\n\n` : text;
}
