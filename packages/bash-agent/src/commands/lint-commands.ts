import type { LintJobOptions } from "../scripts/lint-job.ts";
import type { Command, CommandContext, Outcome } from "./command.ts";
import { scriptArguments } from "./path-argument.ts";

/** Runs `--lint` or /lint. `names` are files, globs and folders. */
export async function lintScripts(
  names: readonly string[],
  context: CommandContext,
  options: LintJobOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/lint-job.ts")).lintJob(names, context, options);
}

/** Runs `--fmt` or /fmt. With `check`, nothing is changed. */
export async function formatScripts(
  names: readonly string[],
  context: CommandContext,
  check = false,
): Promise<Outcome> {
  return (await import("../scripts/format-job.ts")).formatJob(names, context, check);
}

export function lintCommands(): Command[] {
  return [
    {
      name: "lint",
      argument: "[files]",
      help: "Check scripts, crontabs and systemd units",
      run: async (argument, context) => lintScripts((await scriptArguments(argument, context.agent)).names, context),
    },
    {
      name: "fmt",
      argument: "[files]",
      help: "Format scripts with shfmt; --check only shows how",
      run: async (argument, context) => {
        const { names, options } = await scriptArguments(argument, context.agent, ["--check"]);
        return formatScripts(names, context, options.has("--check"));
      },
    },
  ];
}
