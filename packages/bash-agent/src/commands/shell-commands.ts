import { callAside } from "@gaia/core";
import { withFullScreen, withTypedCommands } from "@gaia/tools-bash";
import type { Command, CommandContext, Outcome } from "./command.ts";
import { followJob } from "./follow-job.ts";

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
      run: (_, context) => followJob(context.agent.runTool("env_inspect", {}, context), context),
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
  return followJob(events, context);
}
