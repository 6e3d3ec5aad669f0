import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Argument, commandLine } from "./helper/bash.ts";
import { helperScript, type Secrets } from "./helper/main.ts";
import { RemoteError } from "./remote-error.ts";
import { Splitter } from "./splitter.ts";
import type { Transport } from "./transport.ts";

/** How many times a quiet link is pinged before it counts as dropped. */
const PINGS = 6;
/**
 * The helper cannot answer pings while it reads a large request, so each request is allowed time to travel at this
 * rate.
 */
const SLOWEST_BYTES_PER_MS = 20;
/** More than any answer that we ask for. */
const MAX_FRAME_BYTES = 256 * 1024 * 1024;
const CLOSE_MS = 10_000;

/** Takes the frames of one request. */
export interface Listener {
  frame(kind: string, payload: Buffer): void;
  dropped(error: Error): void;
  /** The request lasts as long as a shell does, so it neither keeps Node running nor causes pings. */
  idle?: boolean;
}

/** A connection to one helper on the target, with its pending requests. Once it has ended it is never reused. */
export class Connection {
  readonly secrets: Secrets = { terminator: secret(16), separator: secret(16), marker: `GAIA_LINK_${secret(6)}` };
  readonly #transport: Transport;
  readonly #label: string;
  readonly #silenceMs: number;
  readonly #listeners = new Map<number, Listener>();
  readonly #splitter = new Splitter(this.secrets.terminator);
  #frame: Buffer[] = [];
  #frameBytes = 0;
  #lastId = 0;
  #heartbeat: NodeJS.Timeout | undefined;
  /** Counted rather than timed, so that a laptop's sleep or a ctrl-z is not mistaken for a silent target. */
  #unansweredPings = 0;
  #holds = 0;
  readonly #ending = new AbortController();

  constructor(transport: Transport, label: string, silenceMs: number) {
    this.#transport = transport;
    this.#label = label;
    this.#silenceMs = silenceMs;
    setMaxListeners(0, this.ended);
    transport.onData = (chunk) => this.#receive(chunk);
    transport.write(helperScript(this.secrets));
    void transport.exited.then(({ said }) => this.#drop(said || "it was closed from the other end"));
  }

  /** Aborts with the cause when the connection has dropped or been closed. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  get alive(): boolean {
    return !this.ended.aborted;
  }

  /** Runs `name ID words…` in a process of its own. Its frames go to the listener until `forget(ID)`. */
  start(name: string, words: readonly Argument[], listener: Listener): number {
    this.ended.throwIfAborted();
    const id = ++this.#lastId;
    const request = `${commandLine([name, id, ...words])} &`;
    this.#listeners.set(id, listener);
    this.#watch();
    this.#send(request);
    return id;
  }

  /**
   * Runs a command in the helper's main process, so that such commands take effect in order. It gets no answer, and
   * must never block.
   */
  tell(words: readonly Argument[]): void {
    if (this.alive) this.#send(commandLine(words));
  }

  /** Counts as a request under way until the returned function is called, which must be done once. */
  hold(): () => void {
    this.#holds++;
    this.#watch();
    return () => {
      this.#holds--;
      this.#watch();
    };
  }

  forget(id: number): void {
    this.#listeners.delete(id);
    this.#watch();
  }

  /** Has the helper end its processes and remove its files, and waits for that. */
  async close(): Promise<void> {
    if (!this.alive) return;
    this.#end(new DOMException("The workspace has been closed.", "AbortError"));
    this.#transport.keepAlive(true);
    this.#transport.endInput();
    await Promise.race([this.#transport.exited, sleep(Math.min(CLOSE_MS, this.#silenceMs), undefined, { ref: false })]);
    this.#transport.kill();
  }

  #send(request: string): void {
    this.#unansweredPings -= request.length / SLOWEST_BYTES_PER_MS / (this.#silenceMs / PINGS);
    this.#transport.write(`${request.length}\n${request}`);
  }

  #receive(chunk: Buffer): void {
    this.#unansweredPings = Math.min(this.#unansweredPings, 0);
    for (const [bytes, ended] of this.#splitter.push(chunk)) {
      this.#frame.push(bytes);
      this.#frameBytes += bytes.length;
      if (this.#frameBytes > MAX_FRAME_BYTES) this.#drop("it sent an answer of more than 256 MB");
      if (!ended) continue;
      const frame = Buffer.concat(this.#frame);
      this.#frame = [];
      this.#frameBytes = 0;
      const [header, id, kind = ""] = /^(\d+) (\w+)\n/.exec(frame.toString("latin1", 0, 40)) ?? [];
      if (header === undefined) this.#drop("something else there wrote to it, perhaps from a start-up file");
      else if (kind === "pong") this.#unansweredPings = 0;
      else this.#listeners.get(Number(id))?.frame(kind, frame.subarray(header.length));
    }
  }

  #watch(): void {
    const busy = this.alive && (this.#holds > 0 || [...this.#listeners.values()].some(({ idle }) => !idle));
    if (busy === (this.#heartbeat !== undefined)) return;
    this.#transport.keepAlive(busy);
    clearInterval(this.#heartbeat);
    this.#unansweredPings = 0;
    this.#heartbeat = busy ? setInterval(() => this.#ping(), this.#silenceMs / PINGS) : undefined;
  }

  #ping(): void {
    if (++this.#unansweredPings > PINGS) this.#drop(`it was silent for ${this.#silenceMs / 1000} seconds`);
    else this.#transport.write("13\nsend 0 pong &");
  }

  #drop(cause: string): void {
    if (!this.alive) return;
    const advice = "What was under way may or may not have been done, and is not sent again. The next call reconnects.";
    this.#end(new RemoteError("dropped", `The link to ${this.#label} dropped: ${cause.replace(/\.$/, "")}. ${advice}`));
    this.#transport.kill();
  }

  #end(error: Error): void {
    this.#ending.abort(error);
    const listeners = [...this.#listeners.values()];
    this.#listeners.clear();
    this.#watch();
    for (const listener of listeners) listener.dropped(error);
  }
}

function secret(bytes: number): string {
  return randomBytes(bytes).toString("hex");
}
