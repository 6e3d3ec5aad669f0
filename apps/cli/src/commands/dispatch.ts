import { describeError } from "@gaia/core";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import type { Command, CommandContext } from "./command.ts";
import { conversationCommands } from "./conversation-commands.ts";
import { safetyCommands } from "./safety-commands.ts";
import { scriptCommands } from "./script-commands.ts";
import { skillCommands } from "./skill-commands.ts";

/** A path such as /etc/hosts starts a message, not a command. */
const COMMAND = /^\/([a-z-]*)(?:\s+(.*))?$/s;

/** Every slash command, in the order of /help. */
export function allCommands(): Command[] {
  const help: Command = {
    name: "help",
    help: "Show these commands",
    run: async (_, { agent, frontend }) => {
      const rows = [...commands, ...skillCommands(agent.skills, commands)].map(
        ({ name, argument = "", help }) => `${`/${name} ${argument}`.padEnd(23)} ${help}`,
      );
      frontend.show(rows.join("\n"));
      return true;
    },
  };
  const commands = [...scriptCommands(), ...safetyCommands(), ...conversationCommands(), help];
  return commands;
}

/** Whether a text calls one of the slash commands. */
export function isCommand(text: string): boolean {
  const name = COMMAND.exec(text.trim())?.[1];
  return allCommands().some((command) => command.name === name);
}

/** Acts on what the user entered: a slash command, or a message for the model. Gives the exit code. */
export async function handleInput(input: string, context: CommandContext): Promise<number> {
  const { agent, frontend, signal } = context;
  const text = /^(exit|quit|\/quit)$/.test(input.trim()) ? "/exit" : input.trim();
  if (text === "") return EXIT.ok;
  const [, name, argument = ""] = COMMAND.exec(text) ?? [];
  const command = allCommands().find((candidate) => candidate.name === name);
  const forModel = name === undefined || (!command && agent.invokesSkill(text));
  try {
    if (forModel || (!command && argument !== "" && (await agent.tools.workspace.stat(`/${name}`)))) {
      return exitCodeOf(await frontend.follow(agent.send(text, { signal })));
    }
    if (!command) throw new Error(`There is no command /${name}. /help lists them.`);
    if (command.argument === undefined && argument !== "") throw new Error(`/${name} takes no argument.`);
    if (command.argument?.startsWith("<") && argument === "") throw new Error(`Usage: /${name} ${command.argument}`);
    const result = await command.run(argument, context);
    if (typeof result === "number") return result;
    return result ? EXIT.ok : EXIT.failed;
  } catch (error) {
    frontend.show(signal.aborted ? "Cancelled." : describeError(error), signal.aborted ? "info" : "error");
    return EXIT.failed;
  }
}
