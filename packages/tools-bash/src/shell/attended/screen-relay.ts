import type { Environment, UserScreen } from "@gaia/core";
import { restoreUserSettings } from "../environment.ts";
import type { ShellTerminal } from "../link.ts";
import { quote } from "../quoting.ts";
import { WAIT_FOR_LINES } from "../terminal-modes.ts";
import { type TerminalUse, whyNoTerminal } from "./terminal-use.ts";

/** Ctrl-] three times in a row stops a program that will not quit, or whose link has gone silent. */
const GIVE_UP = "\x1d\x1d\x1d";

interface RelayOptions {
  env: Environment;
  target: string | undefined;
  stop(): void;
}

/** Joins a command's terminal to the user's whole screen. Nothing that crosses it is kept. */
export class ScreenRelay implements TerminalUse {
  readonly #screen: UserScreen;
  readonly #options: RelayOptions;
  #terminal: ShellTerminal | undefined;

  constructor(screen: UserScreen, options: RelayOptions) {
    this.#screen = screen;
    this.#options = options;
  }

  /**
   * The subshell keeps the settings from affecting later commands. Ctrl-z is ignored, since nothing could resume a
   * stopped program.
   */
  prepare(terminal: ShellTerminal | undefined, command: string): string {
    const { env, target } = this.#options;
    if (!terminal) throw new Error(`${whyNoTerminal(target)}. Nothing was run.`);
    this.#terminal = terminal;
    terminal.setModes([...WAIT_FOR_LINES, ...this.#size()]);
    const settings = restoreUserSettings({ ...env, TERM: this.#screen.type });
    return `( \\builtin trap '' TSTP; ${settings}; \\builtin eval -- ${quote(command)} ) >&0 2>&0`;
  }

  began(): void {
    let latest = "";
    this.#screen.listen({
      keys: (bytes) => {
        latest = (latest + Buffer.from(bytes).toString("latin1")).slice(-GIVE_UP.length);
        if (latest === GIVE_UP) this.#options.stop();
        else this.#terminal?.type(bytes);
      },
      resized: () => this.#terminal?.setModes(this.#size()),
    });
  }

  shown(chunk: Uint8Array): void {
    // Copied, because the caller reuses the chunk's buffer.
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
