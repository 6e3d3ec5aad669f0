import type { Environment, UserScreen } from "@gaia/core";
import { attendedAgain } from "../environment.ts";
import type { ShellTerminal } from "../link.ts";
import { quote } from "../quoting.ts";
import { WAIT_FOR_LINES } from "../terminal-modes.ts";
import { type TerminalUse, whyNoTerminal } from "./terminal-use.ts";

/** Ctrl-] three times in a row stops a program that will not quit, or whose link has gone silent. */
const GIVE_UP = "\x1d\x1d\x1d";

interface Surroundings {
  env: Environment;
  target: string | undefined;
  stop(): void;
}

/** Joins a command's terminal to the user's whole screen. Nothing that crosses it is kept. */
export class ScreenRelay implements TerminalUse {
  readonly #screen: UserScreen;
  readonly #around: Surroundings;
  #terminal: ShellTerminal | undefined;

  constructor(screen: UserScreen, around: Surroundings) {
    this.#screen = screen;
    this.#around = around;
  }

  /** The subshell keeps the settings from later commands. Nothing could continue a program that ctrl-z stopped. */
  prepare(terminal: ShellTerminal | undefined, command: string): string {
    const { env, target } = this.#around;
    if (!terminal) throw new Error(`${whyNoTerminal(target)}. Nothing was run.`);
    this.#terminal = terminal;
    terminal.setModes([...WAIT_FOR_LINES, ...this.#size()]);
    const settings = attendedAgain({ ...env, TERM: this.#screen.type });
    return `( \\builtin trap '' TSTP; ${settings}; \\builtin eval -- ${quote(command)} ) >&0 2>&0`;
  }

  began(): void {
    let latest = "";
    this.#screen.listen({
      keys: (bytes) => {
        latest = (latest + Buffer.from(bytes).toString("latin1")).slice(-GIVE_UP.length);
        if (latest === GIVE_UP) this.#around.stop();
        else this.#terminal?.type(bytes);
      },
      resized: () => this.#terminal?.setModes(this.#size()),
    });
  }

  shown(chunk: Uint8Array): void {
    // The chunk's memory is used again.
    this.#screen.write(Buffer.from(chunk));
  }

  async ended(): Promise<void> {
    const terminal = this.#terminal;
    this.#terminal = undefined;
    await terminal?.flush();
  }

  #size(): string[] {
    const { columns, rows } = this.#screen.size;
    return ["cols", String(columns), "rows", String(rows)];
  }
}
