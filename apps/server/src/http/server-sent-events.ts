import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { type ApiError, toApiError } from "../errors.ts";

/** How an API writes its stream. */
export interface StreamFormat {
  event(data: object): string;
  end: string;
  failure(error: ApiError): string;
}

const CHAT_FORMAT: StreamFormat = {
  event: (data) => `data: ${JSON.stringify(data)}\n\n`,
  end: "data: [DONE]\n\n",
  failure: ({ body }) => CHAT_FORMAT.event(body),
};

/**
 * Sends chunks as server-sent events, with a keep-alive comment whenever none comes for `keepAliveMs`. The headers wait
 * for the first of either, so that an early failure is thrown and gets its HTTP status. A later one is the last event.
 */
export async function sendEvents(
  c: Context,
  chunks: AsyncGenerator<object, void>,
  keepAliveMs: number,
  format: StreamFormat = CHAT_FORMAT,
): Promise<Response> {
  let pending = chunks.next();
  const first = await orTimeout(pending, keepAliveMs);
  return streamSSE(c, async (stream) => {
    try {
      // If the client disconnects, writes are dropped, but the cancelled turn is still read to its end.
      for (let next = first; !next?.done; next = await orTimeout(pending, keepAliveMs)) {
        if (next) pending = chunks.next();
        pending.catch(() => {});
        await stream.write(next ? format.event(next.value) : ": keep-alive\n\n");
      }
      await stream.write(format.end);
    } catch (error) {
      await stream.write(format.failure(toApiError(error)));
    }
  });
}

async function orTimeout<Value>(promise: Promise<Value>, milliseconds: number): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, milliseconds, undefined);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}
