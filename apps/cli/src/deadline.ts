import { UsageError } from "@gaia/bash-agent/command-line";
import { EXIT } from "./exit-codes.ts";

const SECONDS_IN: Readonly<Record<string, number>> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };
/** Node's timers overflow a little above this. */
const MAX_DAYS = 24;
/** When to exit by force. It is longer than the time that signals.ts allows for clean-up. */
const LAST_RESORT_MS = 8000;

/**
 * Carries out `--timeout`, whose value is written as for timeout(1). When the time is up the run ends as on SIGTERM, which
 * stops its commands and saves its session, but with an exit code of its own. The signal is aborted just before.
 */
export function startDeadline(duration: string): AbortSignal | undefined {
  const [, number, unit = ""] = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(duration.trim()) ?? [];
  const seconds = Number(number) * (SECONDS_IN[unit] ?? 1);
  if (!(seconds <= MAX_DAYS * 86_400)) {
    throw new UsageError(
      `--timeout must be seconds, or a time such as 5m or 2h, up to ${MAX_DAYS}d, not ${JSON.stringify(duration)}.`,
    );
  }
  if (seconds === 0) return undefined;

  const stop = new AbortController();
  const message = `Stopped after ${number}${unit || "s"}, as --timeout asks. Changes made until then are kept.`;
  const expire = (): void => {
    stop.abort(new Error(message));
    // At the very end, so that this holds however the process exits, and a full screen has been left.
    process.once("exit", () => {
      process.stderr.write(`gaia-bash: ${message}\n`);
      process.exitCode = EXIT.timedOut;
    });
    if (!process.emit("SIGTERM", "SIGTERM")) process.exit();
    setTimeout(() => process.exit(), LAST_RESORT_MS).unref();
  };
  setTimeout(expire, Math.max(0, (seconds - process.uptime()) * 1000)).unref();
  return stop.signal;
}
