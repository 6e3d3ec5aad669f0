import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { type ApiError, toApiError } from "./errors.ts";

/** How an API writes its stream. */
export interface WireForm {
  event(data: object): string;
  end: string;
  failure(error: ApiError): string;
}

const CHAT_FORM: WireForm = {
  event: (data) => `data: ${JSON.stringify(data)}\n\n`,
  end: "data: [DONE]\n\n",
  failure: ({ body }) => CHAT_FORM.event(body),
};

/**
 * Sends chunks as server-sent events, with a comment in each silence. The headers wait for the first chunk or
 * silence, so that a failure before then is thrown and gets its own status; a later one becomes the last event.
 */
export async function sendEvents(
  c: Context,
  chunks: AsyncGenerator<object, void>,
  keepAliveMs: number,
  form: WireForm = CHAT_FORM,
): Promise<Response> {
  let pending = chunks.next();
  const first = await orSilence(pending, keepAliveMs);
  return streamSSE(c, async (stream) => {
    try {
      // After a hang-up the writes go nowhere, while the cancelled turn is read to its end.
      for (let next = first; !next?.done; next = await orSilence(pending, keepAliveMs)) {
        if (next) pending = chunks.next();
        pending.catch(() => {});
        await stream.write(next ? form.event(next.value) : ": keep-alive\n\n");
      }
      await stream.write(form.end);
    } catch (error) {
      await stream.write(form.failure(toApiError(error)));
    }
  });
}

async function orSilence<Value>(promise: Promise<Value>, milliseconds: number): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, milliseconds, undefined);
  });
  return Promise.race([promise, silence]).finally(() => clearTimeout(timer));
}
