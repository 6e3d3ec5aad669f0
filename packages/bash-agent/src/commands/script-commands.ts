import type { LintScriptsOptions } from "../scripts/lint-scripts.ts";
import type { ReviewScriptsOptions, TestScriptsOptions } from "../scripts/test-and-review.ts";
import type { FixOptions } from "../workflows/fix/fix-scripts.ts";
import type { Command, CommandContext, Outcome } from "./command.ts";
import { scriptArguments } from "./path-argument.ts";

// In this file, `names` are files, globs and folders. Each command's code is loaded on first use, to keep start-up quick.

/** Runs `--lint` or /lint. */
export async function lintScripts(
  names: readonly string[],
  context: CommandContext,
  options: LintScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/lint-scripts.ts")).runLint(names, context, options);
}

/** Runs `--fmt` or /fmt. With `check`, nothing is changed. */
export async function formatScripts(
  names: readonly string[],
  context: CommandContext,
  check = false,
): Promise<Outcome> {
  return (await import("../scripts/format-scripts.ts")).runFormat(names, context, check);
}

/** Runs `--fix` or /fix, or with `port`, `--posix --fix`. */
export async function fixScripts(
  names: readonly string[],
  context: CommandContext,
  options: FixOptions = {},
): Promise<Outcome> {
  return (await import("../workflows/fix/fix-scripts.ts")).runFix(names, context, options);
}

/** Runs `--test` or /test, on scripts or BATS files. */
export async function testScripts(
  names: string[],
  context: CommandContext,
  options: TestScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/test-and-review.ts")).runTest(names, context, options);
}

/** Runs `--review` or /review, or with `posix`, `--posix` or /posix. */
export async function reviewScripts(
  names: string[],
  context: CommandContext,
  options: ReviewScriptsOptions = {},
): Promise<Outcome> {
  return (await import("../scripts/test-and-review.ts")).runReview(names, context, options);
}

/** The commands that work on scripts, in the order of /help. */
export function scriptCommands(): Command[] {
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
    {
      name: "fix",
      argument: "[files]",
      help: "Fix what /lint finds; --check only shows how",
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
    {
      name: "test",
      argument: "[files]",
      help: "Write and run BATS tests, with line coverage",
      run: async (argument, context) => testScripts((await scriptArguments(argument, context.agent)).names, context),
    },
    {
      name: "review",
      argument: "[files]",
      help: "Review scripts, confirmed findings first",
      run: async (argument, context) => reviewScripts((await scriptArguments(argument, context.agent)).names, context),
    },
  ];
}
