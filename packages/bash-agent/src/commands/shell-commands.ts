import type { Command } from "./command.ts";
import { followJob } from "./follow-job.ts";

/** The commands that work in the agent's shell. */
export function shellCommands(): Command[] {
  return [
    {
      name: "run",
      argument: "<command>",
      help: "Run a command in the agent's shell",
      // The user is watching and can cancel, so a build may take its time.
      run: (command, context) =>
        followJob(context.agent.runTool("bash_execute", { command, timeout_ms: 3_600_000 }, context), context),
    },
    {
      name: "env",
      help: "Show the shell, the system and the installed tools",
      run: (_, context) => followJob(context.agent.runTool("env_inspect", {}, context), context),
    },
  ];
}
