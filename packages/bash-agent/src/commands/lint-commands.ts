import type { Command } from "./command.ts";
import { followJob } from "./follow-job.ts";
import { scriptArgument } from "./path-argument.ts";

/** The commands that check and format scripts, with no model. */
export function lintCommands(): Command[] {
  return [
    {
      name: "lint",
      argument: "[file]",
      help: "Check a script with ShellCheck",
      run: async (argument, context) => {
        const { agent, signal } = context;
        const path = await scriptArgument(argument, agent);
        return followJob(agent.runTool("script_lint", { path }, { signal }), context);
      },
    },
  ];
}
