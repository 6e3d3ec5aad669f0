import type { Readable, Writable } from "node:stream";
import { describeError, errorCode } from "@gaia/core";
import type { JSONRPCMessage, JSONRPCRequest, Transport } from "@modelcontextprotocol/server";
import { LineReader, MAX_LINE_MIB } from "./lines.ts";
import { inPlainWords, type Received, readLine, refuse } from "./read-message.ts";

const TOO_LONG = `The message is over the limit of ${MAX_LINE_MIB} MiB, and was not run.`;

/** The replies to a batch so far. They are written as one line, once none of its requests is open. */
type Batch = object[];

/**
 * JSON-RPC, one message a line. Unlike the SDK's stdio transport it answers lines that it cannot read, takes batches
 * and a last line with no newline, and knows when stdin has ended and every request has had its reply.
 */
export class DrainingTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** Resolves when there is nothing more to do, and rejects if stdin or stdout fails. */
  readonly drained: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #unanswered: { id: unknown; batch: Batch | undefined }[] = [];
  /** Taken from the request, since a pipe may bring a batch before `initialize` has been answered. */
  #version: unknown;
  #writing = 0;
  #ended = false;
  #finish = (): void => {};
  #fail = (_cause: Error): void => {};

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
    this.drained = new Promise((resolve, reject) => {
      [this.#finish, this.#fail] = [resolve, reject];
    });
  }

  async start(): Promise<void> {
    const lines = new LineReader({
      onLine: (text, exact) => this.#receive(readLine(text, exact, this.#version)),
      onTooLong: (id) => this.#receive(refuse(id, TOO_LONG)),
    });
    this.#output.on("error", (error) => this.#fail(unwritten(error)));
    this.#input.on("error", (error) => this.#fail(new Error(`Cannot read stdin: ${describeError(error)}.`)));
    this.#input.on("data", (chunk: Buffer) => {
      lines.push(chunk);
      if (!lines.isEndless) return;
      this.#input.destroy();
      this.#fail(
        new Error(`stdin has had no line end for 1 GiB. Send one message a line, of up to ${MAX_LINE_MIB} MiB.`),
      );
    });
    this.#input.on("end", () => {
      lines.endLine();
      this.#ended = true;
      this.#settle();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await ("method" in message ? this.#write(message) : this.#conclude(message.id, inPlainWords(message)));
  }

  async close(): Promise<void> {
    this.#finish();
    this.onclose?.();
  }

  #receive(line: Received | Received[]): void {
    const batch: Batch | undefined = Array.isArray(line) ? [] : undefined;
    const messages: JSONRPCMessage[] = [];
    for (const received of [line].flat()) {
      if ("message" in received) messages.push(received.message);
      else if (batch) batch.push(received.refusal);
      else void this.#write(received.refusal);
    }
    // All of a batch is listed before any of it is handed on, or the first reply would seem to complete it.
    for (const message of messages) if (awaitsReply(message)) this.#unanswered.push({ id: message.id, batch });
    if (batch) void this.#writeIfComplete(batch);
    for (const message of messages) {
      if ("method" in message) {
        if (message.method === "initialize") this.#version = message.params?.protocolVersion;
        if (message.method === "notifications/cancelled") void this.#conclude(message.params?.requestId);
      }
      this.onmessage?.(message);
    }
  }

  /** Ends a request. One that was cancelled has no reply. */
  async #conclude(id: unknown, reply?: JSONRPCMessage): Promise<void> {
    const index = this.#unanswered.findIndex((request) => request.id === id);
    const batch = index < 0 ? undefined : this.#unanswered.splice(index, 1)[0]?.batch;
    if (reply) batch?.push(reply);
    if (batch) await this.#writeIfComplete(batch);
    else if (reply) await this.#write(reply);
  }

  async #writeIfComplete(batch: Batch): Promise<void> {
    if (batch.length > 0 && !this.#unanswered.some((request) => request.batch === batch)) await this.#write(batch);
  }

  async #write(message: object): Promise<void> {
    this.#writing++;
    const error = await new Promise((resolve) => this.#output.write(`${JSON.stringify(message)}\n`, resolve));
    if (error) this.#fail(unwritten(error));
    this.#writing--;
    this.#settle();
  }

  #settle(): void {
    if (this.#ended && this.#unanswered.length === 0 && this.#writing === 0) this.#finish();
  }
}

/** A subscription is answered only as the server closes, so the end of stdin must not wait for it. */
function awaitsReply(message: JSONRPCMessage): message is JSONRPCRequest {
  return "method" in message && "id" in message && message.method !== "subscriptions/listen";
}

function unwritten(error: unknown): Error {
  const cause = errorCode(error) === "EPIPE" ? "the client has stopped reading" : describeError(error);
  return new Error(`A reply could not be written to stdout: ${cause}. Its call may have run.`);
}
