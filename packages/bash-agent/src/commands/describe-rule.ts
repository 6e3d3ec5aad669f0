import { splitRule } from "@gaia/core";

/** What a saved rule permits. */
export function describeRule(rule: string): string {
  const { kind, value } = splitRule(rule);
  if (kind === "run") return `\`${value}\` commands`;
  if (kind === "exact") return `exactly \`${value}\``;
  if (kind === "write") return value === "." ? "writing files, except in .git" : `writing to ${value}`;
  if (kind === "read") return `reading ${value}`;
  return `every use of ${value}`;
}
