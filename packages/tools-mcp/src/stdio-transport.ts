import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { win32 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeText, describeError, errorCode, hostSystem, plainText } from "@gaia/core";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import spawnProgram from "cross-spawn";
import { FloodMeter } from "./limits.ts";
import type { StdioServerConfig } from "./server-config.ts";

/** How long a server gets to leave after its input has ended, and again after SIGTERM. */
const GRACE_MS = 1000;
const KEPT_STDERR_BYTES = 4096;
/** Its input ends when we do, even by SIGKILL. It then ends the process group that it was given. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/**
 * Runs a server in a process group of its own. The SDK's transport ends only the process that it started, which under
 * npx or uvx is not the server, and it lets Ctrl-C at our terminal reach the server.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server went away, as a clause. */
  failure: string | undefined;
  /** The end of what it wrote there. The SDK tells a stdio transport by this and `pid`. */
  stderr = "";
  readonly #config: StdioServerConfig;
  readonly #messages = new ReadBuffer();
  #child: ChildProcessWithoutNullStreams | undefined;
  #watchdog: ChildProcess | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;
  #meter = new FloodMeter();

  /** The `env` is the server's whole environment. */
  constructor(config: StdioServerConfig) {
    this.#config = config;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<void> {
    const { command, args = [], env, cwd } = this.#config;
    if (cwd !== undefined && !existsSync(cwd)) throw new Error(`its folder ${cwd} does not exist`);
    const program = hostSystem.posix ? command : onWindowsPath(command, env?.PATH ?? env?.Path);
    if (program === undefined) throw new Error(`${command} is not installed`);
    // Node's own spawn refuses a .cmd file, which npx is on Windows.
    const options = { cwd, env, detached: hostSystem.posix, windowsHide: true };
    const child = spawnProgram(program, args, options) as ChildProcessWithoutNullStreams;
    if (child.pid === undefined) {
      const [error] = await once(child, "error");
      throw new Error(
        `${command} ${errorCode(error) === "ENOENT" ? "is not installed" : `cannot be run: ${describeError(error)}`}`,
      );
    }
    this.#child = child;
    if (hostSystem.posix) {
      this.#watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "mcp-watchdog", String(child.pid)], {
        cwd: "/",
        env: { PATH: env?.PATH },
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
      }).on("error", () => {});
    }
    this.#ended = new Promise((resolve) => child.once("close", resolve));
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.#admit(chunk) && this.#read(chunk));
    child.stderr.on("data", (chunk: Buffer) => {
      if (this.#admit(chunk, { lines: false }))
        this.stderr = (this.stderr + plainText(decodeText(chunk))).slice(-KEPT_STDERR_BYTES);
    });
    child.once("exit", (code, signal) => {
      if (!this.#closing) this.failure = signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
      void this.close();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#closing) throw new Error("it has stopped");
    if ("method" in message) this.#meter = new FloodMeter();
    this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#stop();
    return this.#closing;
  }

  async #stop(): Promise<void> {
    const child = this.#child;
    if (child) {
      child.stdin.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        await Promise.race([this.#ended, sleep(GRACE_MS, undefined, { ref: false })]);
        this.#kill(signal);
      }
      // A program that has left the group may still hold the pipes.
      child.stdout.destroy();
      child.stderr.destroy();
      await Promise.race([this.#ended, sleep(GRACE_MS, undefined, { ref: false })]);
      this.#watchdog?.kill("SIGKILL");
    }
    this.onclose?.();
  }

  #admit(chunk: Uint8Array, counted?: { lines: boolean }): boolean {
    const flood = this.#meter.add(chunk, counted);
    if (flood === undefined) return true;
    this.failure ??= `${flood}, and was stopped`;
    this.#kill("SIGKILL");
    void this.close();
    return false;
  }

  #read(chunk: Buffer): void {
    try {
      this.#messages.append(chunk);
    } catch {
      this.failure ??= "it sent a line that never ended, and was stopped";
      void this.close();
    }
    for (;;) {
      try {
        const message = this.#messages.readMessage();
        if (message === null) return;
        if (!("method" in message)) this.#meter = new FloodMeter();
        this.onmessage?.(message);
      } catch {
        // Servers print logs among their messages, some of them as JSON.
      }
    }
  }

  #kill(signal: NodeJS.Signals): void {
    const child = this.#child;
    if (child?.pid === undefined) return;
    if (hostSystem.posix) hostSystem.signal(-child.pid, signal);
    // Windows gives the id of a process that has ended to another at once.
    else if (child.exitCode === null && child.signalCode === null) hostSystem.signal(child.pid, signal);
  }
}

/** Finds a bare name on the PATH alone. Windows would first look in the current folder, which is the project's. */
function onWindowsPath(command: string, path = ""): string | undefined {
  if (/[\\/]/.test(command)) return command;
  const endings = /\.(exe|com|cmd|bat)$/i.test(command) ? [""] : [".exe", ".com", ".cmd", ".bat"];
  const folders = path.split(";").filter(win32.isAbsolute);
  return folders.flatMap((folder) => endings.map((ending) => win32.join(folder, command + ending))).find(existsSync);
}
