import type { Command } from "./command.ts";
import { followJob } from "./follow-job.ts";
import { scriptArgument } from "./path-argument.ts";

/** The commands that test and review scripts. */
export function reviewCommands(): Command[] {
  return [
    {
      name: "test",
      argument: "[file]",
      help: "Write and run BATS tests for a script",
      run: async (argument, context) => {
        const { agent, signal } = context;
        const path = await scriptArgument(argument, agent);
        return followJob(
          agent.test(path, { signal, confirm: (question) => context.frontend.confirm(question) }),
          context,
        );
      },
    },
    {
      name: "review",
      argument: "[file]",
      help: "Review a script in five passes",
      run: async (argument, context) => {
        const { agent, signal } = context;
        const path = await scriptArgument(argument, agent);
        return followJob(agent.review(path, { signal }), context);
      },
    },
  ];
}
