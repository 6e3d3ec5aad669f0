import { type BashAgent, type CommandInfo, completeLine, outcomeOf, SlashCommands } from "@gaia/bash-agent";
import type { TurnEnd } from "@gaia/core";
import { EXIT } from "../exit-codes.ts";
import type { Command, CommandContext } from "./command.ts";
import { conversationCommands } from "./conversation-commands.ts";
import { edit } from "./edit.ts";

function commands(): SlashCommands<CommandContext> {
  const editor: Command = { name: "edit", argument: "[file]", help: "Open a file in $VISUAL or $EDITOR", run: edit };
  return new SlashCommands([editor, ...conversationCommands()]);
}

/** The commands and skills that can follow a `/`. */
export function offeredCommands(skills: BashAgent["skills"]): CommandInfo[] {
  return commands().offered(skills);
}

/** What the last word before the cursor could become, and that word. */
export function completeInput(line: string, agent: BashAgent): Promise<[string[], string]> {
  return completeLine(line, offeredCommands(agent.skills), agent);
}

/** Whether a text calls one of the slash commands. */
export function isCommand(text: string): boolean {
  return commands().isCalledBy(text);
}

/** Acts on what the user entered: a slash command, or a message for the model. Gives the exit code. */
export async function handleInput(input: string, context: CommandContext): Promise<number> {
  return EXIT[await commands().handle(/^(exit|quit|\/quit)$/.test(input.trim()) ? "/exit" : input, context)];
}

export function exitCodeOf(end: TurnEnd): number {
  return EXIT[outcomeOf(end)];
}
