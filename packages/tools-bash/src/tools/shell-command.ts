import type { Footprint, Intent, ToolContext, ToolInfo } from "@gaia/core";
import * as z from "zod";
import { shellState } from "../shell/conversation-shell.ts";

export const COMMAND_ALIASES: ToolInfo["aliases"] = {
  cmd: "command",
  argv: "command",
  script: "command",
  code: "command",
  input: "command",
  command_line: "command",
};

/** The `command` parameter of the tools that run shell text. */
export function commandParameter(description: string): z.ZodString {
  return z
    .string()
    .refine((command) => command.trim() !== "", "it is empty")
    .refine((command) => !command.includes("\0"), "it holds a NUL byte, which bash cannot read; write printf '\\0'")
    .describe(description);
}

/** What a command would do in this conversation's shell, where a name may have become an alias or a function. */
export async function shellIntent(command: string, context: ToolContext): Promise<Intent> {
  const { commandIntent } = await import("../analysis/command-intent.ts");
  const { redefined } = await shellState(context.state);
  return commandIntent(command, context, { redefined });
}

/** The files that a command would change in this conversation's shell. */
export async function shellFootprint(command: string, context: ToolContext): Promise<Footprint> {
  const { commandFootprint } = await import("../analysis/footprint/command-footprint.ts");
  return commandFootprint(command, context);
}
