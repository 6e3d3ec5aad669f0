import { INTERNAL_ERROR, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { FloodMeter } from "./limits.ts";
import type { HttpServerConfig } from "./server-config.ts";

/** The SDK's transport, except that a reply which floods or breaks off fails its own request at once. */
export function httpTransport({ url, headers }: HttpServerConfig): StreamableHTTPClientTransport {
  const address = new URL(url);
  if (address.username || address.password) throw new Error('its URL holds a user or password; put those in "headers"');
  const transport = new StreamableHTTPClientTransport(address, {
    requestInit: { headers },
    // Headers hold keys, which no other host is to get.
    redirectPolicy: "same-origin",
    fetch: async (input, init) => {
      const response = await fetch(input, init);
      if (!response.body) return response;
      const meter = new FloodMeter();
      // An ordinary JSON reply may be laid out over any number of lines.
      const streams = response.headers.get("content-type")?.includes("text/event-stream");
      let flood: string | undefined;
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
        transform: (chunk, output) => {
          flood = meter.add(chunk, { lines: streams === true });
          if (flood) throw new Error(flood);
          output.enqueue(chunk);
        },
      });
      response.body.pipeTo(writable).catch(() => {
        const { id, method } = typeof init?.body === "string" ? JSON.parse(init.body) : ({} as Record<string, never>);
        if (id === undefined || method === undefined || init?.signal?.aborted) return;
        const message = flood ?? "the connection broke before it had answered";
        transport.onmessage?.({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } });
      });
      return new Response(readable, response);
    },
  });
  return transport;
}
