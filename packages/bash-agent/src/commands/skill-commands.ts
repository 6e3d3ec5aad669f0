import type { BashAgent } from "../agent.ts";
import type { CommandInfo } from "./command.ts";

const MAX_HELP_LENGTH = 80;

/** The skills as /help and Tab show them. A command keeps its name, so a skill of that name is typed with a capital. */
export function skillCommands(skills: BashAgent["skills"], commands: readonly CommandInfo[]): CommandInfo[] {
  return skills.map(({ name, description }) => ({
    name: commands.some((command) => command.name === name) ? name.replace(/./, (first) => first.toUpperCase()) : name,
    argument: "[request]",
    help: `Skill: ${description}`.slice(0, MAX_HELP_LENGTH).toWellFormed(),
  }));
}
