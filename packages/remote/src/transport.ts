import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { decodeText, type Environment, hostSystem, plainText } from "@gaia/core";
import { launchLine } from "./helper/main.ts";
import { Splitter } from "./splitter.ts";

const BASH = ["bash", "--norc", "--noprofile", "-p"];
const STDERR_BYTES = 2000;
/**
 * How long to wait for stderr after the exit. A ControlMaster that ssh leaves behind keeps the stream open, so it may
 * never end.
 */
const STDERR_GRACE_MS = 100;

export interface TransportOptions {
  env: Environment;
  /** Lets the transport ask at our terminal. Otherwise it has none. */
  terminal: boolean;
}

/** How a transport ended. */
export interface Exit {
  code: number | null;
  /** The last lines of its stderr, as plain text. */
  said: string;
}

/** A running ssh, docker, podman or kubectl, with a bash at its far end that is about to read the helper. */
export class Transport {
  /** Gets all of stdout from the greeting on. What start-up files printed before it is dropped. */
  onData: (chunk: Buffer) => void = () => {};
  /** Resolves once bash has greeted. */
  readonly ready: Promise<void>;
  readonly exited: Promise<Exit>;
  readonly #child: ChildProcessWithoutNullStreams;
  #stderr: Buffer = Buffer.alloc(0);

  constructor(argv: readonly string[], { env, terminal }: TransportOptions) {
    const shares = terminal && hostSystem.posix;
    // To prompt, ssh must share our process group, where it would get the user's ctrl-c. So it starts with SIGINT
    // ignored.
    const [program = "", ...args] = shares ? ["/bin/sh", "-c", `trap '' INT; exec "$@"`, "sh", ...argv] : argv;
    const detached = !terminal && hostSystem.posix;
    const child = spawn(program, [...args, ...BASH], { env, detached, windowsHide: true });
    this.#child = child;
    child.stdin.on("error", () => {});
    child.stderr.on("data", (chunk: Buffer) => {
      this.#stderr = Buffer.concat([this.#stderr, chunk]).subarray(-STDERR_BYTES);
    });
    this.exited = new Promise((resolve) => {
      child.on("error", (error) => resolve({ code: null, said: error.message }));
      child.on("close", (code) => resolve({ code, said: this.said }));
      child.on("exit", (code) => setTimeout(() => resolve({ code, said: this.said }), STDERR_GRACE_MS));
    });
    void this.exited.then(() => this.#closeStreams());

    const greeting = randomBytes(12).toString("hex");
    const splitter = new Splitter(greeting);
    let greeted = false;
    this.ready = new Promise((resolve) => {
      child.stdout.on("data", (chunk: Buffer) => {
        if (greeted) this.onData(chunk);
        else greeted = [...splitter.push(chunk)].some(([, delimited]) => delimited);
        if (greeted) resolve();
      });
    });
    child.stdin.write(launchLine(greeting));
  }

  get said(): string {
    return plainText(decodeText(this.#stderr)).trim().split("\n").slice(-4).join(" ");
  }

  /** Takes text with one character to a byte. */
  write(text: string): void {
    this.#child.stdin.write(text, "latin1");
  }

  /** Whether the transport keeps Node running. */
  keepAlive(wanted: boolean): void {
    const child = this.#child;
    for (const each of [child, child.stdin, child.stdout, child.stderr] as unknown as NodeJS.RefCounted[]) {
      if (wanted) each.ref();
      else each.unref();
    }
  }

  /** The helper takes the end of its input as the order to clear up and exit. */
  endInput(): void {
    this.#child.stdin.end();
  }

  kill(): void {
    this.#child.kill("SIGKILL");
    this.#closeStreams();
  }

  #closeStreams(): void {
    for (const stream of [this.#child.stdin, this.#child.stdout, this.#child.stderr]) stream.destroy();
  }
}
