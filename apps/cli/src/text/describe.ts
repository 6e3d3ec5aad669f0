// The wording that the CLI's front ends share. Pass a result through `visible` before it goes to a terminal.
import { describeRules, optionsFromFlags } from "@gaia/bash-agent";
import {
  type ApprovalRequest,
  type Denial,
  describeError,
  fullyVisible,
  ModelError,
  oneLine,
  type SessionSummary,
  type TurnEnd,
} from "@gaia/core";
import type { Args } from "../args.ts";

export function describeDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Says what went wrong in a turn and what to try. Returns undefined if nothing went wrong. */
export function describeProblem({ error, truncated }: TurnEnd): string | undefined {
  if (truncated) return "The answer was cut off by the token limit. Raise GAIA_MAX_TOKENS, or ask for less at once.";
  return error && withAdvice(error);
}

export function describeDenial({ tool, action, reason = "there was nobody to approve it" }: Denial): string {
  return `Not done, as ${reason}: ${action} (${tool})`;
}

/** The message of anything that was thrown. A model's error also names the flag or variable that can help. */
export function describeFailure(error: unknown): string {
  return error instanceof ModelError ? withAdvice(error) : describeError(error);
}

function withAdvice({ code, message }: { code: string; message: string }): string {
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

/** Describes a session for a list to pick from. The id is left out, so that the preview fits in 80 columns. */
export function offerSession({ timestamp, messageCount, preview, problem }: SessionSummary): string {
  const when = timestamp.replace("T", " ").replace(/:\d\dZ$/, " UTC");
  return `${when}  ${problem ? `damaged: ${problem}` : `${String(messageCount).padStart(3)} messages  ${preview}`}`;
}

/** One word for each active flag or setting that changes what can run without approval. */
export function describeModes(args: Args): string[] {
  const { yes, readOnly, sandbox } = optionsFromFlags(args);
  const modes = [
    yes && "--yes",
    readOnly && "--read-only",
    sandbox && (sandbox.network ? "sandbox+network" : "sandbox"),
  ];
  return modes.filter((mode) => typeof mode === "string");
}

/** The last line of an approval: what "always" would save, or why it is not offered. It is safe for a terminal. */
export function describeSavableRules({ savableRules, intent }: ApprovalRequest, length: number): string | undefined {
  const rules = describeRules(savableRules, length);
  if (rules) return `"always" allows, in this project: ${rules}`;
  const [why] = intent.whyNoRule?.split("\n") ?? [];
  return why && `No rule can be saved. ${oneLine(fullyVisible(why), 200)}`;
}
