import { type AgentEvent, callAside } from "@gaia/core";
import { withFullScreen, withTypedCommands } from "@gaia/tools-bash";
import { type Command, type CommandContext, type Outcome, outcomeOf } from "./command.ts";

/** The commands that work in the agent's shell. */
export function shellCommands(): Command[] {
  return [
    {
      name: "run",
      argument: "<command>",
      help: "Run a command in the agent's shell; with -i, on the whole screen",
      run,
    },
    {
      name: "env",
      help: "Show the shell, the system and the installed tools",
      run: (_, context) => followCommand(context.agent.runTool("env_inspect", {}, context), context),
    },
  ];
}

function run(argument: string, context: CommandContext): Promise<Outcome> {
  const { agent } = context;
  const [flag, command = argument] = /^-i(?:\s+|$)(.*)$/s.exec(argument) ?? [];
  if (command === "") throw new Error("/run -i needs a command, as in: /run -i top");
  const typed = flag === undefined ? withTypedCommands : withFullScreen;
  // The user is watching and can cancel, so a build may take its time.
  const args = { command, timeout_ms: 3_600_000 };
  const events = agent.job(`bash_execute ${command}`, context, (turn) =>
    typed(agent.tools.state, async () => ({
      text: (await callAside(turn, "bash_execute", args, { approved: true })).text,
    })),
  );
  return followCommand(events, context);
}

/**
 * Shows a turn's events. Its outcome is a failure if the last tool call failed, such as a command that exited with 1.
 */
async function followCommand(events: AsyncIterable<AgentEvent>, { frontend }: CommandContext): Promise<Outcome> {
  let lastCallWorked = true;
  async function* watched(): AsyncIterable<AgentEvent> {
    for await (const event of events) {
      if (event.type === "tool_end") {
        const { ok, data } = event.result;
        lastCallWorked = ok && data.success !== false && !data.exit_code;
      }
      yield event;
    }
  }
  const outcome = outcomeOf(await frontend.follow(watched()));
  return outcome === "ok" && !lastCallWorked ? "failed" : outcome;
}
