import type { Command } from "./command.ts";
import { followJob } from "./follow-job.ts";
import { scriptArgument } from "./path-argument.ts";

/** The commands that mend and port scripts. */
export function fixCommands(): Command[] {
  return [
    {
      name: "posix",
      argument: "[file]",
      help: "Check a script for POSIX compliance",
      run: async (argument, context) => {
        const { agent, signal } = context;
        const path = await scriptArgument(argument, agent);
        return followJob(agent.review(path, { signal, posix: true }), context);
      },
    },
  ];
}
