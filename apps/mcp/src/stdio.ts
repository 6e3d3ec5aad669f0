import type { Readable, Writable } from "node:stream";
import { describeError, errorCode } from "@gaia/core";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { LineReader, MAX_LINE_MIB } from "./lines.ts";
import { type Refusal, readMessage } from "./read-message.ts";

const TOO_LONG = {
  code: ErrorCode.InvalidRequest,
  message: `The message is over the limit of ${MAX_LINE_MIB} MiB, and was not run.`,
};

/**
 * JSON-RPC, one message a line. Unlike the SDK's stdio transport it answers lines that it cannot read, takes a last
 * line with no newline, and knows when stdin has ended and every request has had its reply.
 */
export class DrainingTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** Resolves when there is nothing more to do, and rejects if stdin or stdout fails. */
  readonly drained: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #unanswered: unknown[] = [];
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
      onLine: (text, exact) => this.#receive(text, exact),
      onTooLong: (id) => this.#refuse({ id, error: TOO_LONG }),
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
    const written = this.#write(message);
    if (!("method" in message)) this.#forget(message.id);
    await written;
  }

  async close(): Promise<void> {
    this.#finish();
    this.onclose?.();
  }

  #receive(text: string, exact: boolean): void {
    const read = readMessage(text, exact);
    if ("error" in read) {
      this.#refuse(read);
      return;
    }
    const { message } = read;
    if ("method" in message && "id" in message) this.#unanswered.push(message.id);
    // A cancelled request gets no reply.
    else if ("method" in message && message.method === "notifications/cancelled")
      this.#forget(message.params?.requestId);
    this.onmessage?.(message);
  }

  #refuse(refusal: Refusal): void {
    void this.#write({ jsonrpc: "2.0", ...refusal });
  }

  async #write(message: object): Promise<void> {
    this.#writing++;
    const error = await new Promise((resolve) => this.#output.write(`${JSON.stringify(message)}\n`, resolve));
    if (error) this.#fail(unwritten(error));
    this.#writing--;
    this.#settle();
  }

  #forget(id: unknown): void {
    const index = this.#unanswered.indexOf(id);
    if (index >= 0) this.#unanswered.splice(index, 1);
  }

  #settle(): void {
    if (this.#ended && this.#unanswered.length === 0 && this.#writing === 0) this.#finish();
  }
}

function unwritten(error: unknown): Error {
  const cause = errorCode(error) === "EPIPE" ? "the client has stopped reading" : describeError(error);
  return new Error(`A reply could not be written to stdout: ${cause}. Its call may have run.`);
}
