// Wording that the CLI's front ends share. What comes out may still hold foreign text.
import type { Denial, SessionSummary, TurnEnd } from "@gaia/core";

export {
  callSubject,
  describeDownload,
  describeProgress,
  describeRetry,
  describeRules,
  describeSize,
} from "@gaia/bash-agent";

export function describeDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** What went wrong with a turn, and what this program offers against it. Undefined if nothing did. */
export function describeProblem({ error, truncated }: TurnEnd): string | undefined {
  if (truncated) return "The answer was cut off by the token limit. Raise GAIA_MAX_TOKENS, or ask for less at once.";
  return error && describeFailure(error);
}

export function describeDenial({ tool, action, reason = "there was nobody to approve it" }: Denial): string {
  return `Not done, as ${reason}: ${action} (${tool})`;
}

/** A failure's message, with the flag or variable that bears on it. */
export function describeFailure({ code, message }: { code: string; message: string }): string {
  const advice: Partial<Record<string, string>> = {
    step_limit: ' Say "continue" (gaia-bash -c continue), or raise GAIA_MAX_STEPS.',
    cut_off: " GAIA_MAX_TOKENS sets the limit.",
    context_overflow: " GAIA_CONTEXT_SIZE sets the window for Lemonade and the embedded engine.",
    download_declined: " --yes agrees to the download.",
  };
  return message + (advice[code] ?? "");
}

export function describeSession(session: SessionSummary): string {
  return `${session.id.padEnd(25)} ${offerSession(session)}`;
}

/** For a list to pick from. The id is left out, as at 80 columns it would leave no room for the subject. */
export function offerSession({ timestamp, messageCount, preview, problem }: SessionSummary): string {
  const when = timestamp.replace("T", " ").replace(/:\d\dZ$/, " UTC");
  return `${when}  ${problem ? `damaged: ${problem}` : `${String(messageCount).padStart(3)} messages  ${preview}`}`;
}
