import type { PipeListener, PipeReader, PipeReadOptions } from "@gaia/core";
import type { Connection } from "./connection.ts";
import { ask } from "./requests.ts";
import { Splitter } from "./splitter.ts";

/**
 * A FIFO on the target, whose data the helper pushes to us. To flush it, we write a mark into it and wait for the mark
 * to come back.
 */
export class RemotePipeReader implements PipeReader {
  readonly #connection: Connection;
  readonly #path: string;
  readonly #listener: PipeListener;
  readonly #splitter: Splitter;
  /** One callback for each mark that has not come back yet. */
  readonly #flushes: (() => void)[] = [];
  #id = 0;
  /** The pid of the process that reads the FIFO on the target. Undefined once that has ended. */
  #pid: string | undefined;

  static open(
    connection: Connection,
    path: string,
    listener: PipeListener,
    { batchUntil = "" }: PipeReadOptions,
  ): Promise<PipeReader> {
    const reader = new RemotePipeReader(connection, path, listener);
    const release = connection.hold();
    return new Promise<PipeReader>((resolve, reject) => {
      reader.#id = connection.start("listen", [path, batchUntil], {
        idle: true,
        frame: (kind, payload) => {
          reader.#receive(kind, payload);
          resolve(reader);
        },
        dropped: (error) => {
          reader.#close();
          reject(error);
        },
      });
    }).finally(release);
  }

  private constructor(connection: Connection, path: string, listener: PipeListener) {
    this.#connection = connection;
    this.#path = path;
    this.#listener = listener;
    this.#splitter = new Splitter(`\x1e${connection.secrets.separator.slice(0, 16)}\0`);
  }

  flush(): Promise<void> {
    return new Promise((resolve) => this.#mark([], resolve));
  }

  release(flushed: () => void): void {
    this.#mark([this.#path], flushed);
  }

  #mark(removed: string[], flushed: () => void): void {
    if (this.#pid === undefined) {
      flushed();
      return;
    }
    const release = this.#connection.hold();
    this.#flushes.push(() => {
      release();
      flushed();
    });
    // This fails if the reading process has gone. All of its data has arrived by then, so it is safe to close.
    ask(this.#connection, ["mark_pipe", this.#pid, ...removed], this.#path).catch(() => this.#close());
  }

  #receive(kind: string, payload: Buffer): void {
    if (kind === "started") this.#pid = payload.toString();
    else if (kind === "data") {
      for (const [bytes, marked] of this.#splitter.push(payload)) {
        if (bytes.length > 0) this.#listener.data(bytes);
        if (marked) this.#flushes.shift()?.();
      }
    } else {
      const rest = this.#splitter.end();
      if (rest.length > 0) this.#listener.data(rest);
      if (kind === "drained") this.#listener.drained();
      else this.#close();
    }
  }

  #close(): void {
    if (this.#id === 0) return;
    this.#connection.forget(this.#id);
    this.#id = 0;
    this.#pid = undefined;
    for (const flushed of this.#flushes.splice(0)) flushed();
    this.#listener.closed();
  }
}
