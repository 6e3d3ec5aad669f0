import type { ShellTerminal } from "../link.ts";

/** How one command uses the shell's terminal while a user is there. */
export interface TerminalUse {
  /**
   * Readies the terminal, and gives the text to run with it as stdin. It is called again if the shell is replaced
   * first. Throws if the command cannot do without a terminal and there is none.
   */
  prepare(terminal: ShellTerminal | undefined, command: string): string;
  began(): void;
  /** Takes what the command puts on the terminal. */
  shown(chunk: Uint8Array): void;
  /** The command has ended, and the terminal is about to be reset. */
  ended(): Promise<void>;
}

/** Why a shell has no terminal although a user is there, and what would give it one. */
export function whyNoTerminal(target: string | undefined): string {
  return target === undefined
    ? "the shell has no terminal, which needs Unix and the optional package node-pty"
    : `the shell has no terminal on ${target}, which needs /dev/pts and the programs script (from util-linux) and stty there`;
}
