import { setTimeout as sleep } from "node:timers/promises";
import { type PipeReader, type Pipes, type SpawnedProgram, type SpawnOptions, SYSTEM_PATH } from "@gaia/core";
import type { ShellTerminal, Sink, TerminalState } from "../link.ts";
import { quote } from "../quoting.ts";
import { NEVER_WAIT, parseModes } from "../terminal-modes.ts";

/**
 * Runs a command line under script(1), the one program on most Linux machines that makes a terminal. script starts
 * $SHELL, so that is bash for the moment. The high SHLVL keeps it from reading ~/.bashrc, as it would right under sshd.
 */
const UNDER_SCRIPT = `script=$(PATH=${SYSTEM_PATH}:$PATH type -P script) && SHELL=$BASH SHLVL=9 exec "$script" -qc "$1" /dev/null <>"$2" >"$3" 2>&1`;
const GREETING = /terminal (\d+) (\/dev\/\S+)\r?\n/;
const START_MS = 10_000;
/**
 * The ASCII record separator, which terminals ignore. To flush the terminal, we write this to it and wait for it to
 * come back.
 */
const FLUSH_MARK = 0x1e;
const FLUSH_MS = 3000;

interface RemoteTerminalOptions extends SpawnOptions {
  argv: readonly string[];
  /** The FIFOs for what is typed, and for what is shown. */
  fifos: readonly string[];
}

/** A program that leads the session of a terminal, under the `program` that relays that terminal. */
export interface OnTerminal {
  program: SpawnedProgram;
  pid: number;
  terminal: RemoteTerminal;
}

/** A private terminal on another machine. */
export class RemoteTerminal implements ShellTerminal {
  device = "";
  sink: Sink = () => {};
  readonly #pipes: Pipes;
  readonly #keys: string;
  #reader: PipeReader | undefined;
  #flushed: (() => void) | undefined;

  /** Starts a program on a new terminal. Undefined, with nothing started, if the machine cannot make one. */
  static async start(
    pipes: Pipes,
    { argv, fifos, ...options }: RemoteTerminalOptions,
  ): Promise<OnTerminal | undefined> {
    const [keys = "", screen = ""] = fifos;
    const terminal = new RemoteTerminal(pipes, keys);
    let said = "";
    const greeted = new Promise<void>((resolve) => {
      terminal.sink = (chunk) => {
        said = (said + Buffer.from(chunk).toString()).slice(-500);
        if (GREETING.test(said)) resolve();
      };
    });
    const ignore = (): void => {};
    const data: Sink = (chunk) => terminal.#receive(chunk);
    terminal.#reader = await pipes.read(screen, { data, drained: ignore, closed: ignore });
    // The bash that `script` starts imports exported functions, so all it does is start a second one with -p, which
    // does not.
    const line = [pipes.bash, "--norc", "-pc", greetAndRun(argv, options.env)].map(quote).join(" ");
    const program = await pipes.spawn([pipes.bash, "--norc", "-pc", UNDER_SCRIPT, "sh", line, keys, screen], options);
    await Promise.race([greeted, program.exitCode, sleep(START_MS, undefined, { ref: false })]);
    terminal.sink = ignore;
    const [, pid, device] = GREETING.exec(said) ?? [];
    if (device === undefined) {
      pipes.signal([program.pid], "SIGKILL");
      terminal.close();
      return undefined;
    }
    terminal.device = device;
    return { program, pid: Number(pid), terminal };
  }

  private constructor(pipes: Pipes, keys: string) {
    this.#pipes = pipes;
    this.#keys = keys;
  }

  async state(): Promise<TerminalState> {
    const found = await this.#pipes.inspectTerminal(this.device).catch(() => ({ settings: "", reading: false }));
    return { modes: parseModes(found.settings), reading: found.reading };
  }

  setModes(settings: readonly string[]): void {
    this.#pipes.setTerminal(this.device, settings, false);
  }

  type(bytes: Uint8Array): void {
    this.#pipes.send(this.#keys, bytes);
  }

  drain(): void {}

  async flush(): Promise<void> {
    if (this.#pipes.lost.aborted) return;
    await new Promise<void>((resolve) => {
      this.#flushed = resolve;
      setTimeout(resolve, FLUSH_MS).unref();
      this.#pipes.send(this.device, Uint8Array.of(FLUSH_MARK));
    });
    this.#flushed = undefined;
  }

  reset(): void {
    this.#pipes.setTerminal(this.device, NEVER_WAIT, true);
  }

  close(): void {
    this.#reader?.release(() => {});
  }

  #receive(chunk: Uint8Array): void {
    const marked = this.#flushed !== undefined && chunk.includes(FLUSH_MARK);
    this.sink(marked ? chunk.filter((byte) => byte !== FLUSH_MARK) : chunk);
    if (marked) this.#flushed?.();
  }
}

/** A line of bash that tells its pid and terminal, and then becomes the program. */
function greetAndRun(argv: readonly string[], env: SpawnOptions["env"]): string {
  const greet = `PATH=${SYSTEM_PATH}:$PATH; stty ${NEVER_WAIT.join(" ")} && echo "terminal $$ $(readlink /proc/$$/fd/0)"`;
  const restore = (name: string): string => (env[name] === undefined ? `unset ${name}` : `${name}=${quote(env[name])}`);
  return `${restore("SHELL")}; ${restore("SHLVL")}; (${greet}) && exec ${argv.map(quote).join(" ")}`;
}
