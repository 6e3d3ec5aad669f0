import type { Readable, Writable } from "node:stream";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { type Refusal, readMessage } from "./read-message.ts";

const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
const TOO_LONG = { code: ErrorCode.InvalidRequest, message: "The message is over the limit of 32 MiB." };

/**
 * JSON-RPC, one message a line. Unlike the SDK's stdio transport it answers lines that it cannot read, takes a last
 * line with no newline, and knows when stdin has ended and every request has had its reply.
 */
export class DrainingTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** Settles when there is nothing more to do, or nobody to do it for. */
  readonly drained: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #unanswered: unknown[] = [];
  #line: Buffer[] = [];
  #lineBytes = 0;
  #writing = 0;
  #ended = false;
  #finish = (): void => {};

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
    this.drained = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  async start(): Promise<void> {
    this.#output.on("error", this.#finish);
    this.#input.on("error", this.#finish);
    this.#input.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
        this.#collect(chunk.subarray(start, end));
        this.#endLine();
        start = end + 1;
      }
      this.#collect(chunk.subarray(start));
    });
    this.#input.on("end", () => {
      this.#endLine();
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

  #collect(part: Buffer): void {
    this.#lineBytes += part.length;
    if (this.#lineBytes <= MAX_MESSAGE_BYTES) this.#line.push(part);
    else this.#line = [];
  }

  #endLine(): void {
    const tooLong = this.#lineBytes > MAX_MESSAGE_BYTES;
    const text = Buffer.concat(this.#line).toString("utf8").trim();
    [this.#line, this.#lineBytes] = [[], 0];
    if (tooLong) this.#refuse({ id: null, error: TOO_LONG });
    else if (text !== "") this.#receive(text);
  }

  #receive(text: string): void {
    const read = readMessage(text);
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
    await new Promise((resolve) => this.#output.write(`${JSON.stringify(message)}\n`, resolve));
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
