import { constants } from "node:os";
import { type Key, KeyReader } from "../../input/keys.ts";
import type { Row } from "../paint/cells.ts";
import type { Size, Surface } from "./blessed-screen.ts";

/** Signals that would end the process without its exit handlers. SIGINT, SIGTERM and SIGHUP get an orderly end. */
const FATAL_SIGNALS = ["SIGQUIT", "SIGUSR2", "SIGALRM", "SIGXCPU"] as const;
const HAS_JOB_CONTROL = process.platform !== "win32";

export interface TerminalListener {
  key(key: Key): void;
  /** A paste was over the limit. */
  refused(): void;
  /** The screen is blank or has a new size. */
  needsRedraw(): void;
  /** No more keys will come. */
  ended(): void;
}

/** The user's terminal: its keys, its size, and giving it back as it was on every way out. */
export class Terminal {
  /** Sees each key first. One that it claims does not reach the listener. */
  intercept: ((key: Key) => boolean) | undefined;
  readonly #surface: Surface;
  readonly #listener: TerminalListener;
  readonly #keys = new KeyReader(
    (key) => {
      if (!this.intercept?.(key)) this.#listener.key(key);
    },
    () => this.#listener.refused(),
  );
  #state: "active" | "lent" | "closed" = "lent";

  constructor(surface: Surface, listener: TerminalListener) {
    this.#surface = surface;
    this.#listener = listener;
  }

  /** Whether we hold the screen. */
  get active(): boolean {
    return this.#state === "active";
  }

  /** Whether another program has it for now. */
  get lent(): boolean {
    return this.#state === "lent";
  }

  /** Whether input has come that has not been given to the listener yet. */
  get reading(): boolean {
    return this.#keys.holding;
  }

  get size(): Size {
    const { columns, rows } = process.stdout;
    const fromEnvironment = (name: string): number => Math.min(1000, Math.abs(Math.trunc(Number(process.env[name]))));
    return { width: columns || fromEnvironment("COLUMNS") || 80, height: rows || fromEnvironment("LINES") || 24 };
  }

  open(): void {
    const { stdin, stdout } = process;
    const ended = (): void => this.#listener.ended();
    stdin.setEncoding("utf8").on("end", ended).on("error", ended);
    // The lines of a pipe are a script, however many come at once.
    stdin.on("data", (text: string) =>
      stdin.isTTY ? this.#keys.feed(text) : this.#keys.feedTyped(text.replace(/\r?\n/g, "\r")),
    );
    stdout.on("resize", () => this.refresh());
    process.prependListener("exit", () => this.close());
    process.on("uncaughtExceptionMonitor", () => this.close());
    for (const name of HAS_JOB_CONTROL ? FATAL_SIGNALS : [])
      process.on(name, () => process.exit(128 + constants.signals[name]));
    // After a SIGSTOP, the shell has reset the terminal behind our back.
    if (HAS_JOB_CONTROL) process.on("SIGCONT", () => this.active && this.#lendSync(() => {}));
    this.#acquire();
  }

  draw(rows: readonly Row[]): void {
    if (this.active) this.#surface.draw(rows, this.size);
  }

  refresh(): void {
    this.#surface.invalidate();
    this.#listener.needsRedraw();
  }

  /** Leaves the terminal to another program for the time of `work`. */
  async lend<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#release();
    try {
      return await work();
    } finally {
      this.#acquire();
    }
  }

  /** Stops the whole job, as ctrl-z does outside raw mode. Returns once it is continued. */
  stop(): void {
    if (HAS_JOB_CONTROL && process.stdin.isTTY) this.#lendSync(() => process.kill(0, "SIGTSTP"));
  }

  close(): void {
    this.#release();
    this.#state = "closed";
  }

  readonly #onStopSignal = (): void => this.#lendSync(() => process.kill(process.pid, "SIGTSTP"));

  #lendSync(work: () => void): void {
    this.#release();
    work();
    this.#acquire();
  }

  #acquire(): void {
    if (this.#state !== "lent") return;
    this.#state = "active";
    process.stdin.setRawMode?.(true);
    process.stdin.resume();
    this.#surface.enter();
    if (HAS_JOB_CONTROL) {
      process.on("SIGTSTP", this.#onStopSignal);
      // A resize in the meantime was told to whoever had the terminal.
      process.kill(process.pid, "SIGWINCH");
    }
    this.#listener.needsRedraw();
  }

  #release(): void {
    if (!this.active) return;
    this.#state = "lent";
    process.off("SIGTSTP", this.#onStopSignal);
    this.#surface.leave();
    process.stdin.pause();
    process.stdin.setRawMode?.(false);
  }
}
