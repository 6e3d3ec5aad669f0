export type RuleKind = "run" | "exact" | "write" | "read" | "tool";

const RULE = /^(run|exact|write|read|tool):(.*)$/s;

/** The two halves of a rule such as `run:git status`. A text that names no kind is all value. */
export function splitRule(rule: string): { kind: RuleKind | undefined; value: string } {
  const [, kind, value = rule] = RULE.exec(rule) ?? [];
  return { kind: kind as RuleKind | undefined, value };
}

/** Whether a rule is of one of these kinds. */
export function isRuleOf(rule: string, ...kinds: RuleKind[]): boolean {
  return kinds.includes(splitRule(rule).kind as RuleKind);
}
