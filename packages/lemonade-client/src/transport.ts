import type { IncomingMessage, RequestOptions } from "node:http";
import type { LookupFunction } from "node:net";
import { tryJson } from "@gaia/core";
import type { Address } from "./address.ts";
import { connectionError, serverError } from "./errors.ts";
import { StallWatch } from "./stall-watch.ts";

const CONNECT_LIMIT_MS = 10_000;
/** A status request includes connecting, so a short stall timeout is not enough for it. */
const MIN_LOOKUP_MS = 5000;
export const MAX_BODY_CHARACTERS = 16_000_000;
/** In stall timeouts. A load shows no progress, and first waits for the requests that are running. */
export const LOAD_TIMEOUTS = 10;

/** A server's whole answer. The body is parsed if it is JSON. */
export interface Answer {
  status: number;
  body: unknown;
}

/**
 * HTTP requests to one server, which end when the signal aborts. It avoids Node's `fetch`, which would also end them
 * after 5 minutes of silence.
 */
export class Transport {
  readonly address: Address;
  readonly stallTimeoutMs: number;
  readonly signal: AbortSignal | undefined;

  constructor(address: Address, stallTimeoutMs: number, signal?: AbortSignal) {
    this.address = address;
    this.stallTimeoutMs = stallTimeoutMs;
    this.signal = signal;
  }

  /** A copy whose requests also end when `signal` aborts. */
  until(signal: AbortSignal): Transport {
    return new Transport(
      this.address,
      this.stallTimeoutMs,
      this.signal ? AbortSignal.any([this.signal, signal]) : signal,
    );
  }

  /** Sends a POST if there is a body and a GET otherwise, and resolves on the headers. The caller limits the wait. */
  async open(url: string, body?: string): Promise<IncomingMessage> {
    const { request } = url.startsWith("https:") ? await import("node:https") : await import("node:http");
    const { authorization } = this.address;
    const options: RequestOptions & { autoSelectFamily: boolean } = {
      method: body === undefined ? "GET" : "POST",
      headers: {
        ...(authorization && { authorization }),
        ...(body !== undefined && { "content-type": "application/json" }),
      },
      signal: this.signal,
      // A connection of its own: a kept one may be closed by the server just as it is used again.
      agent: false,
      autoSelectFamily: true,
      timeout: CONNECT_LIMIT_MS,
      ...(new URL(url).hostname === "localhost" && { lookup: bothLoopbacks }),
    };
    return new Promise((resolve, reject) => {
      const sent = request(url, options, resolve);
      sent.on("socket", (socket) =>
        socket.once("connect", () => {
          socket.setKeepAlive(true, 30_000).setTimeout(0);
        }),
      );
      sent.on("timeout", () => sent.destroy(Object.assign(new Error("No answer"), { code: "ETIMEDOUT" })));
      sent.on("error", (error) => reject(connectionError(error, this.address)));
      sent.end(body);
    });
  }

  async text(response: IncomingMessage): Promise<string> {
    let text = "";
    try {
      for await (const part of response.setEncoding("utf8")) {
        text += part;
        if (text.length > MAX_BODY_CHARACTERS) break;
      }
    } catch (error) {
      throw connectionError(error, this.address);
    }
    return text;
  }

  async read(response: IncomingMessage): Promise<Answer> {
    const text = await this.text(response);
    const { statusCode: status = 0, headers } = response;
    return { status, body: status < 400 && headers.location ? headers.location : (tryJson(text) ?? text) };
  }

  /** A request for the server's state or, with a body, for the loading of a model. */
  async ask(url: string, body?: object): Promise<Answer> {
    const watch = new StallWatch(this.stallTimeoutMs);
    const { root } = this.address;
    if (body) watch.expect(LOAD_TIMEOUTS, `${root} did not finish loading the model`);
    else watch.expect(Math.max(1, MIN_LOOKUP_MS / this.stallTimeoutMs), `${root} did not answer`);
    try {
      return await this.read(await this.until(watch.signal).open(url, body && JSON.stringify(body)));
    } catch (error) {
      throw watch.signal.reason ?? error;
    } finally {
      watch.stop();
    }
  }

  /** The body of a successful answer, or undefined from a server without that route. */
  async optional(url: string, body?: object): Promise<unknown> {
    const answer = await this.ask(url, body);
    return answer.status === 200 ? answer.body : undefined;
  }

  /** The body of a successful answer. Any other answer is thrown as a `ModelError` about `model`. */
  async json(model: string, url: string, body?: object): Promise<unknown> {
    const answer = await this.ask(url, body);
    if (answer.status >= 300) throw serverError(answer, model, this.address);
    return answer.body;
  }
}

/** A server often listens on one of the two while the system resolves `localhost` to the other. */
const bothLoopbacks: LookupFunction = (_name, _options, found) =>
  process.nextTick(found, null, [
    { address: "127.0.0.1", family: 4 },
    { address: "::1", family: 6 },
  ]);
