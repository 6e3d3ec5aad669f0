import { describeError } from "@gaia/core";
import type { BashAgent } from "../agent.ts";
import { changesFiles } from "../guard.ts";
import { type Command, type CommandContext, type CommandInfo, type Outcome, outcomeOf } from "./command.ts";
import { safetyCommands } from "./safety-commands.ts";
import { scriptCommands } from "./script-commands.ts";
import { shellCommands } from "./shell-commands.ts";

const MAX_HELP_LENGTH = 80;
/** A path such as /etc/hosts does not match, so it starts an ordinary message. */
const COMMAND = /^\/([a-z-]*)(?:\s+(.*))?$/s;

/** The slash commands of one front end: the shared ones and its own. */
export class SlashCommands<Context extends CommandContext = CommandContext> {
  readonly #commands: readonly Command<Context>[];

  constructor(own: readonly Command<Context>[] = []) {
    const help: Command = {
      name: "help",
      help: "Show these commands",
      run: async (_, { agent, frontend }) => {
        const row = ({ name, argument = "", help }: CommandInfo): string =>
          `${`/${name} ${argument}`.padEnd(23)} ${help}`;
        const usable = this.offered(agent.skills).filter(({ name }) => !agent.guard.readOnly || !changesFiles(name));
        frontend.show(usable.map(row).join("\n"));
        return true;
      },
    };
    this.#commands = [...shellCommands(), ...scriptCommands(), ...safetyCommands(), ...mcpCommands(), ...own, help];
  }

  /** The commands and skills that can follow a `/`, in the order of /help. */
  offered(skills: BashAgent["skills"]): CommandInfo[] {
    return [...this.#commands, ...skillCommands(skills, this.#commands)];
  }

  /** Whether a text calls one of the commands. */
  isCalledBy(text: string): boolean {
    const name = COMMAND.exec(text.trim())?.[1];
    return this.#commands.some((command) => command.name === name);
  }

  /** Acts on what the user entered: a slash command, or a message for the model. A failure is shown, not thrown. */
  async handle(input: string, context: Context): Promise<Outcome> {
    const { agent, frontend, signal, steering } = context;
    const text = input.trim();
    if (text === "") return "ok";
    const [, name, argument = ""] = COMMAND.exec(text) ?? [];
    const command = this.#commands.find((candidate) => candidate.name === name);
    const forModel = name === undefined || (!command && agent.invokesSkill(text));
    try {
      if (forModel || (!command && argument !== "" && (await agent.tools.workspace.stat(`/${name}`)))) {
        return outcomeOf(await frontend.follow(agent.send(text, { signal, steering })));
      }
      if (!command) throw new Error(`There is no command /${name}. /help lists them.`);
      if (agent.guard.readOnly && changesFiles(command.name, argument.split(/\s+/).includes("--check")))
        throw new Error(`/${name} changes files, and this run is read-only. Nothing was done.`);
      if (command.argument === undefined && argument !== "") throw new Error(`/${name} takes no argument.`);
      if (command.argument?.startsWith("<") && argument === "") throw new Error(`Usage: /${name} ${command.argument}`);
      const result = await command.run(argument, context);
      if (typeof result === "string") return result;
      return result ? "ok" : "failed";
    } catch (error) {
      frontend.show(signal.aborted ? "Cancelled." : describeError(error), signal.aborted ? "info" : "error");
      return "failed";
    }
  }
}

/** The skills as /help and Tab list them. A skill with the same name as a command is typed with a capital letter. */
function skillCommands(skills: BashAgent["skills"], commands: readonly CommandInfo[]): CommandInfo[] {
  return skills.map(({ name, description }) => ({
    name: commands.some((command) => command.name === name) ? name.replace(/./, (first) => first.toUpperCase()) : name,
    argument: "[request]",
    help: `Skill: ${description}`.slice(0, MAX_HELP_LENGTH).toWellFormed(),
  }));
}

function mcpCommands(): Command[] {
  return [
    {
      name: "mcp",
      argument: "[start|stop]",
      help: "Show the MCP servers, or start or stop them",
      run: async (argument, context) => {
        const { mcp, guard } = context.agent;
        if (mcp) return (await import("../mcp/command.ts")).mcpCommand(argument, mcp, context);
        const none = guard.readOnly
          ? "MCP servers are not used in a read-only run."
          : 'No MCP servers are in use. They go under "mcpServers" in ~/.gaia/gaia-bash.json, and need tools to be on.';
        context.frontend.show(none, "info");
        return argument === "";
      },
    },
  ];
}
