import type { Socket } from "node:net";
import type { OutputStream, Sink } from "../link.ts";

/** A child's ordinary pipe, for Windows, which has no FIFOs that Node can use. */
export class ChildOutput implements OutputStream {
  #sink: Sink = () => {};
  readonly #pipe: Socket;

  /** Given `onFirstLine`, the first line goes there and is no part of the output. */
  constructor(pipe: Socket, onFirstLine?: (line: string) => void) {
    this.#pipe = pipe;
    let line = onFirstLine && "";
    const take = (chunk: Buffer): void => {
      const start = line === undefined ? 0 : chunk.indexOf("\n") + 1;
      if (line !== undefined && start === 0) line += chunk.toString();
      else if (line !== undefined) {
        onFirstLine?.(line + chunk.toString("utf8", 0, start - 1));
        line = undefined;
      }
      if (line === undefined && start < chunk.length) this.#sink(chunk.subarray(start));
    };
    pipe.on("data", take).on("error", () => {});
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
