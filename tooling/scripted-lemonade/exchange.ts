import type { ServerResponse } from "node:http";

/** An answer other than success, thrown from anywhere in a route. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: unknown;

  constructor(status: number, body: unknown) {
    super(JSON.stringify(body));
    this.status = status;
    this.body = body;
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

export function startEvents(response: ServerResponse): void {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
}

/** Resolves once the event has left, so that an endless reply goes at its reader's pace. */
export function sendEvent(response: ServerResponse, data: unknown, name?: string): Promise<void> {
  const text = `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
  return new Promise((resolve) => response.write(text, () => setImmediate(resolve)));
}
