import type { TurnEnd } from "@gaia/core";

export const EXIT = { ok: 0, failed: 1, usage: 2, interrupted: 130 } as const;

/** An answer that was cut short counts as a failure: a script must not go on with half a file. */
export function exitCodeOf({ outcome, truncated }: TurnEnd): number {
  if (outcome === "cancelled") return EXIT.interrupted;
  return outcome === "answered" && !truncated ? EXIT.ok : EXIT.failed;
}
