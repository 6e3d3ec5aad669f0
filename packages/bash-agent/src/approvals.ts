import type { Approver } from "@gaia/core";
import { ConfigError } from "./config.ts";

const RULE_KINDS = /^(run|exact|write|read|tool):(.*)$/s;

/** A rule as a user types it after `--allow`: a full rule, a tool's name, or a program with its subcommand. */
export function parseRule(text: string, toolNames: readonly string[]): string {
  const typed = text.trim();
  const [, kind = toolNames.includes(typed) ? "tool" : "run", rest = typed] = RULE_KINDS.exec(typed) ?? [];
  const value = rest.trim();
  const refuse = (why: string): never => {
    throw new ConfigError(`${JSON.stringify(text)} is not a rule: ${why}.`);
  };
  if (value === "") refuse("it names nothing to allow");
  if (kind === "tool" && !toolNames.includes(value)) refuse(`the tools are ${toolNames.join(", ")}`);
  if (kind === "run" && !/^[\w./+@[-]+( +\w[\w.:-]*){0,2}$/.test(value)) {
    refuse(`give a program, with its subcommand if it has one, or the whole command as "exact:${value}"`);
  }
  if (kind !== "write") return `${kind}:${kind === "run" ? value.replace(/ +/g, " ") : value}`;
  const parts = value.split("/").filter((part) => part !== "" && part !== ".");
  if (/^[/~]|\*/.test(value) || parts.includes(".."))
    refuse('give a file or folder from the project\'s root, or "write:." for all of it');
  return `write:${parts.join("/") || "."}`;
}

/** Denies every call, telling the model what to do instead and the user which flags would have allowed it. */
export function unattended(warn: (message: string) => void): Approver {
  return async ({ tool, savableRules }) => {
    const rules = savableRules.map((rule) => `--allow '${rule.replaceAll("'", "'\\''")}'`).join(" ");
    const narrow = rules !== "" && rules.length <= 200 ? `, or ${rules}` : ", or --allow with a rule";
    warn(`${tool} was denied, as there is nobody to ask. To allow it, pass --yes or --sandbox${narrow}.`);
    return {
      allow: false,
      unattended: true,
      reason: "Nobody is here to approve it. Do not try again: put the script or command in your answer instead.",
    };
  };
}
