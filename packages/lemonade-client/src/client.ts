import type { IncomingMessage } from "node:http";
import { ModelError } from "@gaia/core";
import { OpenAI } from "openai/client";
import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai/core/error";
import type { Address } from "./address.ts";
import { connectionError } from "./errors.ts";
import { repairEvents } from "./repair-events.ts";
import type { Transport } from "./transport.ts";

/** The longest that a timer can run. Silence is limited by `StallWatch` instead. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * The OpenAI client, for streamed requests to one server over our transport. Making one loads Node's `Headers` and
 * with them its whole `fetch`, so this module is imported only once there is something to stream.
 */
export class Client extends OpenAI {
  constructor(transport: Transport, api: string) {
    super({
      baseURL: api,
      // The transport sends its own headers. These are given so that none is taken from an OPENAI_* variable.
      apiKey: "unused",
      adminAPIKey: null,
      organization: null,
      project: null,
      logLevel: "off",
      maxRetries: 0,
      timeout: NO_TIMEOUT_MS,
      fetch: (url, init) => fetchEvents(transport, String(url), init),
    });
  }

  /** Keeps the whole body. The SDK keeps only its `error` field, which not every server has. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    const location = status < 400 ? headers.get("location") : null;
    return new APIError(status, { body: location ?? body ?? text }, undefined, headers);
  }
}

/** What the server answered, if that is what the SDK threw: a status and a body, or an error event. */
export function answerIn(error: unknown): { status?: number; body: unknown } | undefined {
  if (!(error instanceof APIError) || !error.error) return undefined;
  return error.status ? { status: error.status, body: error.error.body } : { body: error.error };
}

/** The transport's own error, which the SDK wraps. */
export function connectionErrorIn(error: unknown, address: Address): ModelError | undefined {
  if (error instanceof APIConnectionTimeoutError)
    return connectionError(Object.assign(error, { code: "ETIMEDOUT" }), address);
  return error instanceof APIConnectionError && error.cause instanceof ModelError ? error.cause : undefined;
}

async function fetchEvents(transport: Transport, url: string, init: RequestInit = {}): Promise<Response> {
  const response = await transport.open(url, String(init.body));
  const { statusCode: status = 0, headers } = response;
  if (status === 200) return new Response(bodyOf(response));
  const text = await transport.text(response);
  return new Response(text || null, { status, headers: headers.location ? { location: headers.location } : {} });
}

/** The SDK cancels it when its reader leaves. Hanging up is what stops the server's work. */
function bodyOf(response: IncomingMessage): ReadableStream<Uint8Array> {
  const events = repairEvents(response.setEncoding("utf8"));
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller): Promise<void> {
        const { done, value } = await events.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (): void => void response.destroy(),
    },
    { highWaterMark: 0 },
  );
}
