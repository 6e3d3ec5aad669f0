import type { ReviewScriptsOptions, TestScriptsOptions } from "../scripts/test-and-review.ts";
import type { Command, CommandContext, Outcome } from "./command.ts";
import { scriptArguments } from "./path-argument.ts";

/** Runs `--test` or /test. `names` are files, globs and folders, and may include BATS files. */
export async function testScripts(
  names: string[],
  context: CommandContext,
  options: TestScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/test-and-review.ts")).testEach(names, context, options);
}

/** Runs `--review` or /review, or with `posix`, `--posix` or /posix. `names` are files, globs and folders. */
export async function reviewScripts(
  names: string[],
  context: CommandContext,
  options: ReviewScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/test-and-review.ts")).reviewEach(names, context, options);
}

export function reviewCommands(): Command[] {
  return [
    {
      name: "test",
      argument: "[files]",
      help: "Write and run BATS tests, with line coverage",
      run: async (argument, context) => testScripts((await scriptArguments(argument, context.agent)).names, context),
    },
    {
      name: "review",
      argument: "[files]",
      help: "Review scripts, worst finding first",
      run: async (argument, context) => reviewScripts((await scriptArguments(argument, context.agent)).names, context),
    },
  ];
}
