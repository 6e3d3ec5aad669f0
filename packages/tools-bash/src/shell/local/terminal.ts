import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { ReadStream } from "node:tty";
import { systemEnvironment } from "../environment.ts";
import type { ShellTerminal, Sink } from "../link.ts";

/** With these modes a read of the terminal gets end of file at once. */
export const NEVER_WAIT = "-icanon -echo min 0 time 0";

/**
 * node-pty's binding of openpty(3). Its `spawn` is of no use here: that waits for the child on a thread that cannot
 * be told to let Node exit.
 */
export interface PtyBinding {
  open(columns: number, rows: number): { master: number; slave: number; pty: string };
}

/** Undefined where node-pty is not installed or has no binary for this system. */
export async function loadPty(): Promise<PtyBinding | undefined> {
  try {
    const module = (await import("node-pty")) as unknown as { native?: PtyBinding; default?: { native?: PtyBinding } };
    return module.native ?? module.default?.native;
  } catch {
    return undefined;
  }
}

/** A private controlling terminal. Neither commands nor their output cross it, only what programs put on /dev/tty. */
export class Terminal implements ShellTerminal {
  readonly path: string;
  sink: Sink = () => {};
  readonly #master: ReadStream;
  readonly #masterFd: number;
  readonly #slave: number;
  readonly #buffer = Buffer.allocUnsafe(4096);

  constructor(binding: PtyBinding) {
    const { master, slave, pty } = binding.open(120, 40);
    this.path = pty;
    this.#masterFd = master;
    this.#slave = slave;
    this.#master = new ReadStream(master);
    this.#master.on("data", (chunk: Buffer) => this.sink(chunk)).on("error", () => {});
    this.#master.unref();
  }

  get waitsForKeys(): boolean {
    return /\sicanon|min = [1-9]|time = [1-9]/.test(this.#stty(["-a"]));
  }

  drain(): void {
    try {
      if (!this.#master.destroyed) this.sink(this.#buffer.subarray(0, readSync(this.#masterFd, this.#buffer)));
    } catch {
      // EAGAIN: there was nothing.
    }
  }

  reset(): void {
    this.#stty(NEVER_WAIT.split(" "));
  }

  close(): void {
    this.#master.destroy();
    closeSync(this.#slave);
  }

  #stty(args: string[]): string {
    let fd: number | undefined;
    try {
      fd = openSync(this.path, constants.O_RDWR | constants.O_NOCTTY);
      const options = { env: systemEnvironment(), timeout: 1000, cwd: "/" };
      return String(spawnSync("stty", args, { ...options, stdio: [fd, "pipe", "ignore"] }).stdout);
    } catch {
      // A command has locked the terminal or hung it up, so nothing can wait on it either.
      return "";
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }
}
