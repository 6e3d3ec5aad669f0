import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { ReadStream } from "node:tty";
import { errorCode, hostSystem, systemEnvironment } from "@gaia/core";
import type { ShellTerminal, Sink, TerminalState } from "../link.ts";
import { NEVER_WAIT, parseModes } from "../terminal-modes.ts";

/** More than a terminal holds, so a drain that gets this far is being refilled. */
const MAX_DRAIN_READS = 64;
const RETRY_MS = 10;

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
  readonly device: string;
  sink: Sink = () => {};
  readonly #master: ReadStream;
  readonly #masterFd: number;
  readonly #slave: number;
  readonly #buffer = Buffer.allocUnsafe(4096);
  /** What the terminal had no room for yet, as of a long paste. */
  #untyped = Buffer.alloc(0);

  /** A sandbox has a /dev of its own, in which the terminal has only its common name. */
  constructor(binding: PtyBinding, confined: boolean) {
    const { master, slave, pty } = binding.open(120, 40);
    this.path = pty;
    this.device = confined ? "/dev/tty" : pty;
    this.#masterFd = master;
    this.#slave = slave;
    this.#master = new ReadStream(master);
    this.#master.on("data", (chunk: Buffer) => this.sink(chunk)).on("error", () => {});
    this.#master.unref();
  }

  async state(): Promise<TerminalState> {
    const reading = !this.#master.destroyed && (hostSystem.terminalHasReader?.(this.#slave) ?? false);
    return { modes: parseModes(this.#stty(["-a"])), reading };
  }

  setModes(settings: readonly string[]): void {
    this.#stty(settings);
  }

  type(bytes: Uint8Array): void {
    const idle = this.#untyped.length === 0;
    this.#untyped = Buffer.concat([this.#untyped, bytes]);
    if (idle) this.#typeOn();
  }

  drain(): void {
    if (!this.#master.destroyed) this.#readAll(this.#masterFd, this.sink);
  }

  async flush(): Promise<void> {
    this.drain();
  }

  reset(): void {
    this.#untyped = Buffer.alloc(0);
    this.#stty(NEVER_WAIT);
    if (!this.#master.destroyed) this.#readAll(this.#slave, () => {});
  }

  close(): void {
    this.#master.destroy();
    closeSync(this.#slave);
  }

  #typeOn(): void {
    if (this.#master.destroyed || this.#untyped.length === 0) return;
    try {
      this.#untyped = this.#untyped.subarray(writeSync(this.#masterFd, this.#untyped));
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") this.#untyped = Buffer.alloc(0);
    }
    if (this.#untyped.length > 0) setTimeout(() => this.#typeOn(), RETRY_MS).unref();
  }

  /** node-pty opens both ends so that they never block. */
  #readAll(fd: number, sink: Sink): void {
    try {
      for (let reads = 0; reads < MAX_DRAIN_READS; reads++) {
        const size = readSync(fd, this.#buffer);
        if (size === 0) return;
        sink(this.#buffer.subarray(0, size));
      }
    } catch {
      // EAGAIN: there is no more.
    }
  }

  #stty(args: readonly string[]): string {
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
