import type { ReviewScriptsOptions, TestScriptsOptions } from "../scripts/test-and-review.ts";
import type { Command, CommandContext, Outcome } from "./command.ts";
import { scriptArguments } from "./path-argument.ts";

/** Tests the scripts and runs the BATS files that files, globs and folders stand for. */
export async function testScripts(
  names: string[],
  context: CommandContext,
  options: TestScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/test-and-review.ts")).testEach(names, context, options);
}

/** Reviews the scripts that files, globs and folders stand for. */
export async function reviewScripts(
  names: string[],
  context: CommandContext,
  options: ReviewScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/test-and-review.ts")).reviewEach(names, context, options);
}

/** The commands that test and review scripts. */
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
