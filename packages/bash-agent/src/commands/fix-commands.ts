import type { FixOptions } from "../workflows/fix/fix-job.ts";
import type { Command, CommandContext, Outcome } from "./command.ts";
import { scriptArguments } from "./path-argument.ts";
import { reviewScripts } from "./review-commands.ts";

/** Runs `--fix` or /fix, or with `port`, `--posix --fix`. `names` are files, globs and folders. */
export async function fixScripts(
  names: readonly string[],
  context: CommandContext,
  options: FixOptions = {},
): Promise<Outcome> {
  return (await import("../workflows/fix/fix-job.ts")).fixJob(names, context, options);
}

export function fixCommands(): Command[] {
  return [
    {
      name: "fix",
      argument: "[files]",
      help: "Mend what /lint finds; --check only shows how",
      run: async (argument, context) => {
        const { names, options } = await scriptArguments(argument, context.agent, ["--check"]);
        return fixScripts(names, context, { check: options.has("--check") });
      },
    },
    {
      name: "posix",
      argument: "[files]",
      help: "Check scripts for POSIX compliance; --fix ports them",
      run: async (argument, context) => {
        const { agent } = context;
        if (/(^|\s)--fix(\s|$)/.test(argument)) {
          const { names, options } = await scriptArguments(argument, agent, ["--fix", "--check"]);
          return fixScripts(names, context, { port: true, check: options.has("--check") });
        }
        return reviewScripts((await scriptArguments(argument, agent, ["--fix"])).names, context, { posix: true });
      },
    },
  ];
}
