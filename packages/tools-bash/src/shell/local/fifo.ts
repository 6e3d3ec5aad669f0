import { closeSync, constants, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { hostSystem } from "@gaia/core";
import type { OutputPipe, Sink } from "../link.ts";

const CHUNK_BYTES = 64 * 1024;
/** More than any pipe holds, so a drain that reaches it is being refilled by a process that is still running. */
const MAX_DRAIN_BYTES = 2 * 1024 * 1024;
/** The pause after each chunk from a background process, so that a background `yes` does not use a whole core. */
const THROTTLE_MS = 10;
/** How often to look for the end of a FIFO, on a system that does not report it. */
const END_POLL_MS = 100;

/** After a plain stat of a FIFO, Node's module loader stops following symlinks; a bigint stat leaves it alone. */
export const FIFO_STAT = { bigint: true, throwIfNoEntry: false } as const;

/** Opens a FIFO, and refuses whatever else has been put in its place. */
export function openFifo(path: string, access: number): number {
  const fd = openSync(path, access | constants.O_NONBLOCK | constants.O_NOFOLLOW | constants.O_NOCTTY);
  if (fstatSync(fd, FIFO_STAT).isFIFO()) return fd;
  closeSync(fd);
  throw new Error(`The shell's private file ${path} has been replaced.`);
}

/** The reading end of a named pipe that one command after another can write to. It never keeps Node alive. */
export class Fifo implements OutputPipe {
  readonly path: string;
  #sink: Sink = () => {};
  onClose: () => void = () => {};
  readonly #fd: number;
  readonly #socket: Socket;
  readonly #buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  /** Our own writing end, which keeps the socket from seeing end of file between commands. */
  #keeper: number | undefined;
  #retired = false;
  #endPoll: NodeJS.Timeout | undefined;

  constructor(path: string) {
    this.path = path;
    this.#fd = openFifo(path, constants.O_RDONLY);
    this.#keeper = openFifo(path, constants.O_WRONLY);
    const onread = { buffer: this.#buffer, callback: (size: number): boolean => this.#receive(size) };
    this.#socket = new Socket({ fd: this.#fd, readable: true, writable: false, onread } as SocketConstructorOpts);
    this.#socket.on("error", () => this.close()).on("end", () => this.close());
    this.#socket
      .once("close", () => this.onClose())
      .unref()
      .resume();
  }

  /** Whether it is open and still has its name. */
  get usable(): boolean {
    return this.#keeper !== undefined && fstatSync(this.#fd, FIFO_STAT).nlink > 0;
  }

  attach(sink: Sink): void {
    this.#sink = sink;
  }

  async flush(): Promise<void> {
    if (!this.#socket.destroyed) this.#readAvailable();
  }

  drain(): boolean {
    if (this.#socket.destroyed) return true;
    this.#dropKeeper();
    const ended = this.#readAvailable();
    try {
      if (!this.#retired) this.#keeper = openFifo(this.path, constants.O_WRONLY);
    } catch {
      // It was removed or replaced, and `usable` now says so.
    }
    return ended;
  }

  async retire(sink: Sink): Promise<void> {
    this.#sink = sink;
    this.#retired = true;
    const closeAtEnd = (): void => {
      if (this.drain()) this.close();
    };
    if (!hostSystem.reportsFifoEnd) this.#endPoll ??= setInterval(closeAtEnd, END_POLL_MS).unref();
    closeAtEnd();
  }

  close(): void {
    clearInterval(this.#endPoll);
    this.#dropKeeper();
    this.#socket.destroy();
    try {
      rmSync(this.path, { force: true });
    } catch {
      // A command has put a folder in its place. That is removed with the scratch folder.
    }
  }

  #readAvailable(): boolean {
    try {
      for (let total = 0; total < MAX_DRAIN_BYTES; ) {
        const size = readSync(this.#fd, this.#buffer);
        if (size === 0) return true;
        this.#sink(this.#buffer.subarray(0, size));
        total += size;
      }
    } catch {
      // EAGAIN: it is empty, and someone still holds it open.
    }
    return false;
  }

  #receive(size: number): boolean {
    this.#sink(this.#buffer.subarray(0, size));
    if (this.#retired) setTimeout(() => this.#socket.resume(), THROTTLE_MS).unref();
    return !this.#retired;
  }

  #dropKeeper(): void {
    if (this.#keeper !== undefined) closeSync(this.#keeper);
    this.#keeper = undefined;
  }
}
