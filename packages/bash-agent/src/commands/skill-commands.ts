import type { BashAgent } from "../agent.ts";
import type { CommandInfo } from "./command.ts";

const MAX_HELP_LENGTH = 80;

/** The skills as /help and Tab list them. A skill with the same name as a command is typed with a capital letter. */
export function skillCommands(skills: BashAgent["skills"], commands: readonly CommandInfo[]): CommandInfo[] {
  return skills.map(({ name, description }) => ({
    name: commands.some((command) => command.name === name) ? name.replace(/./, (first) => first.toUpperCase()) : name,
    argument: "[request]",
    help: `Skill: ${description}`.slice(0, MAX_HELP_LENGTH).toWellFormed(),
  }));
}
