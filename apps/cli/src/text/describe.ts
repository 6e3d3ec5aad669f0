import { describeRule } from "@gaia/bash-agent";
// Wording that every front end shares. What comes out may still hold foreign text.
import {
  type Denial,
  fullyVisible,
  isRuleOf,
  oneLine,
  type ProgressEvent,
  type SessionSummary,
  type TurnEnd,
} from "@gaia/core";

const MAIN_ARGUMENTS = ["command", "pattern", "path", "ref", "name", "message", "filter", "text"];

/** The argument that says most about a call. */
export function callSubject(args: Record<string, unknown>): string {
  const subject = [...MAIN_ARGUMENTS.map((name) => args[name]), ...Object.values(args)].find(
    (value) => typeof value === "string",
  );
  return typeof subject === "string" ? subject : "";
}

export function describeSize(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function describeDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function describeProgress({ phase, message, done, total }: ProgressEvent): string {
  if (done === undefined || !total) return message;
  // A server reports once a batch, and "0%" for all that time would look stuck.
  if (done === 0 && phase === "prompt") return `${message} (${total} tokens)`;
  const amount =
    phase === "download" ? `${describeSize(done)} of ${describeSize(total)}` : `${done} of ${total} tokens`;
  return `${message}: ${Math.floor((100 * done) / total)}% (${amount})`;
}

export function describeDownload({ model, sizeBytes }: { model: string; sizeBytes?: number }): string {
  return `${model} is not on this machine yet. Download it${sizeBytes ? ` (${describeSize(sizeBytes)})` : ""}?`;
}

export function describeRetry({ reason, sameReply }: { reason: string; sameReply?: true }): string {
  return `${reason.replace(/\.$/, "")}.${sameReply ? "" : " Asking again."}`;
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

/** What "always" would save, made safe. Only an exact command, which stands above it in full, is cut to `length`. */
export function describeRules(rules: readonly string[], length: number): string {
  return rules
    .map((rule) => oneLine(fullyVisible(describeRule(rule)), isRuleOf(rule, "exact") ? length : Infinity))
    .join("; ");
}

export function describeSession({ id, timestamp, messageCount, preview, problem }: SessionSummary): string {
  const when = timestamp.replace("T", " ").replace(/:\d\dZ$/, " UTC");
  return `${id.padEnd(25)} ${when}  ${problem ? `damaged: ${problem}` : `${String(messageCount).padStart(3)} messages  ${preview}`}`;
}
