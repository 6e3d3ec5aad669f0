import { EXIT } from "../exit-codes.ts";
import type { Key } from "../input/keys.ts";
import { watchForShutdown } from "../signals.ts";
import type { Controller } from "./controller.ts";
import type { TuiFrontend } from "./frontend.ts";
import type { Surface } from "./terminal/blessed-screen.ts";
import { Terminal } from "./terminal/terminal.ts";

/**
 * Opens the terminal, and routes its keys and the process's signals to the controller. The session picker needs the
 * screen before the controller exists, so until then keys go to the open dialog or are buffered.
 */
export class InputRouter {
  /** Set once a signal has ended the run, or the user has left before it began. */
  exitCode: number | undefined;
  readonly #frontend: TuiFrontend;
  readonly #surface: Surface;
  #controller: Controller | undefined;
  /** What was typed while the agent was starting. */
  readonly #earlyKeys: Key[] = [];
  readonly #leaving = new AbortController();

  constructor(frontend: TuiFrontend, surface: Surface) {
    this.#frontend = frontend;
    this.#surface = surface;
  }

  open(): void {
    const frontend = this.#frontend;
    if (frontend.terminal) return;
    const terminal = new Terminal(this.#surface, {
      key: (key) => this.#press(key),
      refused: () => this.#controller?.refuse(),
      needsRedraw: () => frontend.dialogs.restartGuard(),
      ended: () => (process.stdin.isTTY ? this.#quit(EXIT.failed) : this.#controller?.endInput()),
    });
    frontend.terminal = terminal;
    frontend.signal = this.#leaving.signal;
    // While an editor has the terminal, a ctrl-c that is meant for it reaches us too, and is ignored.
    const shutdown = watchForShutdown(() => terminal.lent);
    shutdown.signal.addEventListener("abort", () => {
      this.exitCode = shutdown.exitCode;
      this.#quit(shutdown.exitCode ?? EXIT.failed);
    });
    terminal.open();
  }

  /** Opens the screen, if it is not open yet, and leaves all keys to the controller. */
  attach(controller: Controller): void {
    this.#controller = controller;
    this.open();
    for (const key of this.#earlyKeys.splice(0)) controller.press(key);
    if (this.exitCode !== undefined) controller.quit(this.exitCode);
  }

  #press(key: Key): void {
    const { dialogs } = this.#frontend;
    if (this.#controller) this.#controller.press(key);
    else if (key.name === "ctrl-c") this.#quit(EXIT.interrupted);
    else if (dialogs.current) dialogs.press(key);
    else this.#earlyKeys.push(key);
    this.#frontend.changed();
  }

  #quit(exitCode: number): void {
    if (this.#controller) this.#controller.quit(exitCode);
    else this.exitCode ??= exitCode;
    this.#leaving.abort();
  }
}
