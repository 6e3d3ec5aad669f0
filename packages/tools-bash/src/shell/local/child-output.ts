import type { Socket } from "node:net";
import type { OutputStream, Sink } from "../link.ts";

/** A child's ordinary pipe, for Windows, which has no FIFOs that Node can use. */
export class ChildOutput implements OutputStream {
  #sink: Sink = () => {};
  readonly #pipe: Socket;

  constructor(pipe: Socket) {
    this.#pipe = pipe;
    pipe.on("data", (chunk: Buffer) => this.#sink(chunk)).on("error", () => {});
    pipe.unref();
  }

  attach(sink: Sink): void {
    this.#sink = sink;
  }

  drain(): boolean {
    return this.#pipe.readableEnded || this.#pipe.destroyed;
  }

  async retire(sink: Sink): Promise<void> {
    this.#sink = sink;
  }

  close(): void {
    this.#pipe.destroy();
  }
}
