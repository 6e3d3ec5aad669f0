// Wording that the terminal and the editors share. It may include text from a model or server, so callers
// must still escape control characters.
import { fullyVisible, isRuleOf, oneLine, type ProgressEvent } from "@gaia/core";
import { describeRule } from "./commands/describe-rule.ts";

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

/** The rules that "always" would save, escaped for a screen. Only an exact command, shown whole above, is cut to `length`. */
export function describeRules(rules: readonly string[], length: number): string {
  return rules
    .map((rule) => oneLine(fullyVisible(describeRule(rule)), isRuleOf(rule, "exact") ? length : Infinity))
    .join("; ");
}
