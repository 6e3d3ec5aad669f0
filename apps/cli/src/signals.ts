import { constants } from "node:os";
import { exitCodeOfWrite } from "./output.ts";

/** How long clean-up may take after a signal. */
const GRACE_MS = 5000;

export interface Shutdown {
  /** Aborted once the program is to end. */
  signal: AbortSignal;
  /** The exit code that the cause calls for, if there was one. */
  exitCode: number | undefined;
  /** Does what a SIGINT does, for a ctrl-c that arrived as a key. */
  interrupt(): void;
}

/**
 * Turns signals and a stdout that fails into an orderly end. `onInterrupt` may claim a SIGINT, to cancel a turn instead.
 * A second signal, or clean-up that hangs, ends the process at once.
 */
export function watchForShutdown(onInterrupt: () => boolean = () => false): Shutdown {
  const stop = new AbortController();
  const shutdown: Shutdown = { signal: stop.signal, exitCode: undefined, interrupt: () => react("SIGINT") };
  const begin = (exitCode: number): void => {
    shutdown.exitCode ??= exitCode;
    stop.abort();
    setTimeout(() => process.exit(exitCode), GRACE_MS).unref();
  };
  const react = (name: NodeJS.Signals): void => {
    const exitCode = 128 + constants.signals[name];
    if (stop.signal.aborted) process.exit(exitCode);
    if (name !== "SIGINT" || !onInterrupt()) begin(exitCode);
  };
  const lastAt = new Map<string, number>();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      // `npm start` passes on the signal that the terminal has already sent us.
      if (Date.now() - (lastAt.get(name) ?? 0) < 200) return;
      lastAt.set(name, Date.now());
      react(name);
    });
  }
  process.stdout.on("error", (error) => begin(exitCodeOfWrite(error)));
  return shutdown;
}
