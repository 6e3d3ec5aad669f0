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
  /** Called when the screen has been cleared or resized. */
  needsRedraw(): void;
  /** No more keys will come. */
  ended(): void;
}

/** The user's terminal. It reads the keys, and restores the terminal's modes however the process ends. */
export class Terminal {
  /** Gets each key first. If it returns true, the key does not reach the listener. */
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

  /** Whether the full screen is showing. */
  get active(): boolean {
    return this.#state === "active";
  }

  /** Whether another program has the terminal for now. */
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
    // Piped lines are entered one by one, and are never treated as a paste.
    stdin.on("data", (text: string) =>
      stdin.isTTY ? this.#keys.feed(text) : this.#keys.feedTyped(text.replace(/\r?\n/g, "\r")),
    );
    stdout.on("resize", () => this.refresh());
    process.prependListener("exit", () => this.close());
    process.on("uncaughtExceptionMonitor", () => this.close());
    for (const name of HAS_JOB_CONTROL ? FATAL_SIGNALS : [])
      process.on(name, () => process.exit(128 + constants.signals[name]));
    // While we were stopped, the shell may have reset the terminal, so it is set up again.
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

  /** Hands the terminal to another program while `work` runs. */
  async lend<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#release();
    try {
      return await work();
    } finally {
      this.#acquire();
    }
  }

  /** Stops the whole process group, as ctrl-z does outside raw mode. Returns once the process is continued. */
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
      // Make Node read the size again, because the signal for a resize went to the program that had the terminal.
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
