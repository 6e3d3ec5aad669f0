import { type BashAgent, type CommandInfo, completeLine, outcomeOf, SlashCommands } from "@gaia/bash-agent";
import type { TurnEnd } from "@gaia/core";
import { EXIT } from "../exit-codes.ts";
import type { Command, CommandContext } from "./command.ts";
import { conversationCommands } from "./conversation-commands.ts";
import { edit } from "./edit.ts";
import { jobCommands, noticeNewJobs } from "./job-commands.ts";

const EXIT_WORD = /^(exit|quit|\/quit)$/;
/**
 * Matches `!command`, but not a Markdown image (`![`) or the `!` comment line that starts a pasted router
 * configuration.
 */
const SHELL_ESCAPE = /^!(?:[^\s[!]|\[\s|[ \t].*$|$)/;

function commands(): SlashCommands<CommandContext> {
  const editor: Command = { name: "edit", argument: "[file]", help: "Open a file in $VISUAL or $EDITOR", run: edit };
  const copy: Command = {
    name: "copy",
    argument: "[code]",
    help: "Copy the last answer, or its code",
    run: async (argument, context) => (await import("./copy.ts")).copy(argument, context),
  };
  const save: Command = {
    name: "export",
    argument: "[file]",
    help: "Save the conversation as Markdown",
    run: async (argument, context) => (await import("./export.ts")).exportConversation(argument, context),
  };
  return new SlashCommands([editor, ...jobCommands(), copy, save, ...conversationCommands()]);
}

/** The commands and skills that can follow a `/`. */
export function offeredCommands(skills: BashAgent["skills"]): CommandInfo[] {
  return commands().offered(skills);
}

/** Returns the completions of the word before the cursor, and that word. */
export function completeInput(line: string, agent: BashAgent): Promise<[string[], string]> {
  return completeLine(line, offeredCommands(agent.skills), agent);
}

/** Whether a text calls one of the slash commands. */
export function isCommand(text: string): boolean {
  return commands().isCalledBy(text);
}

/** Whether typed input is `!command`, which means `/run command`. */
export function isShellEscape(input: string): boolean {
  return SHELL_ESCAPE.test(input.trim());
}

/** Whether the input is a message for the model. Commands and skills are not, and wait until the running turn ends. */
export function isMessage(input: string, agent: BashAgent): boolean {
  const text = input.trim();
  const mistyped = /^\/[a-z-]*$/.test(text);
  return !(
    text === "" ||
    mistyped ||
    EXIT_WORD.test(text) ||
    isShellEscape(text) ||
    isCommand(text) ||
    agent.invokesSkill(text)
  );
}

/** Runs a slash command, or sends a message through `SlashCommands` to `BashAgent.send`. Returns the exit code. */
export async function handleInput(input: string, context: CommandContext): Promise<number> {
  const text = input.trim();
  // Only typed input can be `!command`, because a line of a piped log or document may also start with "!".
  if (context.typed && isShellEscape(text)) return handleInput(`/run ${text.slice(1)}`, context);
  const { agent } = context;
  const before = agent.conversation.entries.length;
  const outcome = await commands().handle(EXIT_WORD.test(text) ? "/exit" : input, context);
  if (context.typed) await noticeNewJobs(agent, text, agent.conversation.entries.slice(before));
  return EXIT[outcome];
}

export function exitCodeOf(end: TurnEnd): number {
  return EXIT[outcomeOf(end)];
}
