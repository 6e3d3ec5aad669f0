import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sink } from "./engine.ts";
import type { Outlet } from "./fifo.ts";

/** The waits double from 1 ms, so they come to 63 ms in all. */
const STRAGGLER_POLLS = 6;

/** Collects a finished command's output, waiting a moment for the likes of `> >(tee log)`. False if a writer stays. */
export async function drainAll(outlets: readonly Outlet[]): Promise<boolean> {
  for (let poll = 0; ; poll++) {
    if (outlets.map((outlet) => outlet.drain()).every(Boolean)) return true;
    if (poll === STRAGGLER_POLLS) return false;
    await sleep(2 ** poll);
  }
}

/** A child's ordinary pipe, for Windows, which has no FIFOs that Node can use. */
export class PipeOutlet implements Outlet {
  sink: Sink = () => {};
  readonly #pipe: Socket;

  constructor(pipe: Socket) {
    this.#pipe = pipe;
    pipe.on("data", (chunk: Buffer) => this.sink(chunk)).on("error", () => {});
    pipe.unref();
  }

  drain(): boolean {
    return this.#pipe.readableEnded || this.#pipe.destroyed;
  }

  retire(sink: Sink): void {
    this.sink = sink;
  }

  close(): void {
    this.#pipe.destroy();
  }
}
