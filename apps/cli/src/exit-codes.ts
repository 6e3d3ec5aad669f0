import type { TurnEnd } from "@gaia/core";

/** `readerGone` is what a shell reports of a program that SIGPIPE has ended. */
export const EXIT = { ok: 0, failed: 1, usage: 2, denied: 3, interrupted: 130, readerGone: 141 } as const;

/** An answer that was cut short counts as a failure: a script must not go on with half a file. */
export function exitCodeOf({ outcome, truncated, denied }: TurnEnd): number {
  if (outcome === "cancelled") return EXIT.interrupted;
  if (denied) return EXIT.denied;
  return outcome === "answered" && !truncated ? EXIT.ok : EXIT.failed;
}

/** A signal came before any work had begun. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super("Cancelled.");
    this.exitCode = exitCode;
  }
}
