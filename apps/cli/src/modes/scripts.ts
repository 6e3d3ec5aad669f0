import { fixScripts, formatScripts, lintScripts, type Outcome, reviewScripts, testScripts } from "@gaia/bash-agent";
import { UsageError } from "@gaia/bash-agent/command-line";
import { ModelError } from "@gaia/core";
import type { Args } from "../args.ts";
import type { CommandContext } from "../commands/command.ts";
import { consoleHooks, singleRunFrontend } from "../console/setup.ts";
import { EXIT } from "../exit-codes.ts";
import { userAtTerminal } from "../input-source.ts";
import { watchForShutdown } from "../signals.ts";
import { type Started, startAgent } from "../start-agent.ts";
import { describeFailure } from "../text/describe.ts";

const FORMATS = ["text", "json", "sarif"] as const;

/** `--lint`. Unlike /lint, it fails on warnings and errors, as CI needs. */
export async function lintMode(args: Args): Promise<number> {
  const format = FORMATS.find((name) => name === (args.format ?? "text"));
  if (!format) throw new UsageError(`--format takes text, json or sarif, not ${JSON.stringify(args.format)}.`);
  return runOnScripts(args, (names, context) => lintScripts(names, context, { format, strict: true }));
}

/** `--fmt`. */
export function formatMode(args: Args): Promise<number> {
  return runOnScripts(args, (names, context) => formatScripts(names, context, args.check));
}

/** `--fix` and `--posix --fix`. In CI or a commit hook there is nobody to ask, and the flag itself is the consent. */
export function fixMode(args: Args): Promise<number> {
  const options = { port: args.posix, check: args.check, approved: !userAtTerminal() };
  return runOnScripts(args, (names, context) => fixScripts(names, context, options));
}

/** `--test`. If nobody could approve new tests, as in CI, only the saved tests run, and no model is needed. */
export function testMode(args: Args): Promise<number> {
  const extend = Boolean(args.yes || args.sandbox || args["sandbox-network"] || args.allow || userAtTerminal());
  return runOnScripts(args, (names, context) => testScripts(names, context, { extend }));
}

/** `--review`, and `--posix` without `--fix`. The model's findings do not affect the exit code, so it is repeatable. */
export function reviewMode(args: Args): Promise<number> {
  return runOnScripts(args, (names, context) => reviewScripts(names, context, { posix: args.posix, strict: true }));
}

/** What a flag such as `--lint` does. `names` are files, globs and folders. */
type ScriptAction = (names: string[], context: CommandContext) => Promise<boolean | Outcome>;

/**
 * Runs an action on the scripts that the command line names, or on the current folder, and returns the exit code.
 * Questions are asked if there is a terminal. The model is not contacted unless the action needs it.
 */
async function runOnScripts(args: Args, action: ScriptAction): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const frontend = singleRunFrontend();
  frontend.signal = signal;
  const started: Started = await startAgent(
    args,
    consoleHooks(frontend, () => started),
  );
  try {
    frontend.screen.status("Looking for scripts");
    const result = await action(args.paths?.length ? args.paths : ["."], { ...started, frontend, signal });
    return shutdown.exitCode ?? EXIT[typeof result === "string" ? result : result ? "ok" : "failed"];
  } catch (error) {
    if (shutdown.exitCode !== undefined) return shutdown.exitCode;
    const wrongName = error instanceof Error && error.name === "ScriptNameError";
    if (!wrongName && !(error instanceof ModelError)) throw error;
    frontend.show(describeFailure(error), "error");
    return wrongName ? EXIT.usage : EXIT.failed;
  } finally {
    frontend.activity.stop();
    await started.close();
  }
}
