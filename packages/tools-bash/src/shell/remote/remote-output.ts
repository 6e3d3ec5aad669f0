import type { PipeReader, Pipes } from "@gaia/core";
import type { OutputPipe, Sink } from "../link.ts";

/** A FIFO on another machine. Its data and its end of file are pushed to us, so most commands ask it nothing. */
export class RemoteOutput implements OutputPipe {
  readonly path: string;
  onClose: () => void = () => {};
  #reader: PipeReader | undefined;
  #sink: Sink = () => {};
  #drained = false;
  #released = false;
  #closed = false;

  static async open(pipes: Pipes, path: string): Promise<RemoteOutput> {
    const output = new RemoteOutput(path);
    output.#reader = await pipes.read(path, {
      data: (chunk) => output.#sink(chunk),
      drained: () => {
        output.#drained = true;
      },
      closed: () => {
        output.#closed = true;
        output.onClose();
      },
    });
    return output;
  }

  private constructor(path: string) {
    this.path = path;
  }

  get usable(): boolean {
    return !this.#closed && !this.#released;
  }

  attach(sink: Sink): void {
    this.#sink = sink;
    this.#drained = false;
  }

  drain(): boolean {
    return this.#drained || this.#closed;
  }

  async flush(): Promise<void> {
    await this.#reader?.flush();
  }

  retire(sink: Sink): Promise<void> {
    this.#released = true;
    return new Promise((resolve) => {
      this.#reader?.release(() => {
        this.#sink = sink;
        resolve();
      });
    });
  }

  close(): void {
    void this.retire(() => {});
  }
}
