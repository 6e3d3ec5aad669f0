import type { Readable, Writable } from "node:stream";
import { describeError, errorCode } from "@gaia/core";
import type { JSONRPCMessage, JSONRPCRequest, Transport } from "@modelcontextprotocol/server";
import { LineReader, MAX_LINE_MIB } from "./lines.ts";
import { errorFor, type ParsedMessage, parseLine, withReadableError } from "./parse-message.ts";

const TOO_LONG = `The message is over the limit of ${MAX_LINE_MIB} MiB, and was not run.`;

/** The replies to a batch so far. They are written as one line, once none of its requests is open. */
type Batch = object[];

/**
 * JSON-RPC over stdio, with one message on each line. The SDK's own stdio transport is not used, because this one also
 * replies to lines that it cannot parse, accepts batches and a last line with no newline, and reports when stdin has
 * ended and every request has been answered.
 */
export class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** Resolves when there is nothing more to do, and rejects if stdin or stdout fails. */
  readonly drained: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #unanswered: { id: unknown; batch: Batch | undefined }[] = [];
  /**
   * The protocol version that `initialize` asked for. Piped input may bring a batch before the SDK has answered that.
   */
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
      onLine: (text, validUtf8) => this.#receive(parseLine(text, validUtf8, this.#version)),
      onTooLong: (id) => this.#receive(errorFor(id, TOO_LONG)),
    });
    this.#output.on("error", (error) => this.#fail(writeError(error)));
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
      this.#finishIfDrained();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await ("method" in message ? this.#write(message) : this.#completeRequest(message.id, withReadableError(message)));
  }

  async close(): Promise<void> {
    this.#finish();
    this.onclose?.();
  }

  #receive(line: ParsedMessage | ParsedMessage[]): void {
    const batch: Batch | undefined = Array.isArray(line) ? [] : undefined;
    const messages: JSONRPCMessage[] = [];
    for (const parsed of [line].flat()) {
      if ("message" in parsed) messages.push(parsed.message);
      else if (batch) batch.push(parsed.errorReply);
      else void this.#write(parsed.errorReply);
    }
    // Every request of a batch is registered before any is dispatched, or the first reply would seem to complete it.
    for (const message of messages) if (awaitsReply(message)) this.#unanswered.push({ id: message.id, batch });
    if (batch) void this.#writeIfComplete(batch);
    for (const message of messages) {
      if ("method" in message) {
        if (message.method === "initialize") this.#version = message.params?.protocolVersion;
        if (message.method === "notifications/cancelled") void this.#completeRequest(message.params?.requestId);
      }
      this.onmessage?.(message);
    }
  }

  /** Marks a request as answered, and sends its reply. A cancelled request has no reply. */
  async #completeRequest(id: unknown, reply?: JSONRPCMessage): Promise<void> {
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
    if (error) this.#fail(writeError(error));
    this.#writing--;
    this.#finishIfDrained();
  }

  #finishIfDrained(): void {
    if (this.#ended && this.#unanswered.length === 0 && this.#writing === 0) this.#finish();
  }
}

/** A subscription is answered only as the server closes, so the end of stdin must not wait for it. */
function awaitsReply(message: JSONRPCMessage): message is JSONRPCRequest {
  return "method" in message && "id" in message && message.method !== "subscriptions/listen";
}

function writeError(error: unknown): Error {
  const cause = errorCode(error) === "EPIPE" ? "the client has stopped reading" : describeError(error);
  return new Error(`A reply could not be written to stdout: ${cause}. Its call may have run.`);
}
