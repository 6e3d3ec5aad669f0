/** `timedOut` is as timeout(1) has it. `readerGone` is what a shell reports of a program that SIGPIPE has ended. */
export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  denied: 3,
  timedOut: 124,
  interrupted: 130,
  readerGone: 141,
} as const;

/** A signal came before any work had begun. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super("Cancelled.");
    this.exitCode = exitCode;
  }
}
