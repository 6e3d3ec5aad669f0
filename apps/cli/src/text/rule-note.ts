import { type ApprovalRequest, fullyVisible, oneLine } from "@gaia/core";
import { describeRules } from "./describe.ts";

/** The last line of an approval, made safe: what "always" would save, or why it is not offered. */
export function ruleNote({ savableRules, intent }: ApprovalRequest, length: number): string | undefined {
  const rules = describeRules(savableRules, length);
  if (rules) return `"always" allows, in this project: ${rules}`;
  const [why] = intent.whyNoRule?.split("\n") ?? [];
  return why && `No rule can be saved. ${oneLine(fullyVisible(why), 200)}`;
}
