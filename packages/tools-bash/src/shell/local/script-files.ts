import { closeSync, constants, fstatSync, ftruncateSync, openSync, unlinkSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import type { Script } from "../link.ts";
import { openFifo } from "./fifo.ts";

const POLL_MS = 5;

export interface LocalScript extends Script {
  /** Puts other text at the same path, and says whether that worked. */
  rewrite(content: string): boolean;
}

/** A regular file that the host made, and reaches only through its descriptor. */
export class PrivateFile implements LocalScript {
  readonly path: string;
  readonly #fd: number;

  constructor(path: string, content: string | Uint8Array) {
    this.path = path;
    this.#fd = openSync(path, constants.O_RDWR | constants.O_CREAT | constants.O_EXCL, 0o600);
    try {
      this.#write(content);
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  rewrite(content: string): boolean {
    try {
      this.#write(content);
      return fstatSync(this.#fd).nlink > 0;
    } catch {
      return false;
    }
  }

  discard(): void {
    closeSync(this.#fd);
    remove(this.path);
  }

  #write(content: string | Uint8Array): void {
    const bytes = Buffer.from(content);
    for (let at = 0; at < bytes.length; ) at += writeSync(this.#fd, bytes, at, bytes.length - at, at);
    ftruncateSync(this.#fd, bytes.length);
  }
}

/** Text that is written to a FIFO once a reader has opened it. Bash reads all of it before it runs any. */
export class PipedScript implements LocalScript {
  readonly path: string;
  readonly #waiting: NodeJS.Timeout;
  #pipe: Socket | undefined;

  constructor(path: string, content: string | Uint8Array) {
    this.path = path;
    // Polled, because a blocking open could not be cancelled.
    this.#waiting = setInterval(() => this.#offer(content), POLL_MS).unref();
  }

  rewrite(): boolean {
    return false;
  }

  discard(): void {
    clearInterval(this.#waiting);
    this.#pipe?.destroy();
    remove(this.path);
  }

  #offer(content: string | Uint8Array): void {
    try {
      this.#pipe = new Socket({ fd: openFifo(this.path, constants.O_WRONLY), readable: false, writable: true });
    } catch {
      // ENXIO: nobody reads it yet.
      return;
    }
    clearInterval(this.#waiting);
    this.#pipe.on("error", () => {}).write(content, () => this.#pipe?.destroy());
  }
}

export function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // It is gone already, or was replaced by a folder, which is removed with the scratch folder.
  }
}
