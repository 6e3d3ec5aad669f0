import type { ToolContext } from "@gaia/core";
import type { DenyVerdict } from "./denied-command.ts";

/** Holds a command against deny rules. The parser is only loaded once there is one to hold it against. */
export async function checkDenyRules(
  command: string,
  rules: readonly string[],
  context: ToolContext,
): Promise<DenyVerdict> {
  return (await import("./denied-command.ts")).deniedCommand(command, rules, context);
}
