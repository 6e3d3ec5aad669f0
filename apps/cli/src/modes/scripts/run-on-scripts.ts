import type { Outcome } from "@gaia/bash-agent";
import { ModelError } from "@gaia/core";
import type { Args } from "../../args.ts";
import type { CommandContext } from "../../commands/command.ts";
import { consoleHooks, singleRunFrontend } from "../../console/setup.ts";
import { EXIT } from "../../exit-codes.ts";
import { watchForShutdown } from "../../signals.ts";
import { type Started, startAgent } from "../../start-agent.ts";
import { describeFailure } from "../../text/describe.ts";

/** What a flag such as `--lint` does. `names` are files, globs and folders. */
type ScriptAction = (names: string[], context: CommandContext) => Promise<boolean | Outcome>;

/**
 * Runs an action on the scripts that the command line names, or on the current folder, and returns the exit code.
 * Questions are asked if there is a terminal. The model is not contacted unless the action needs it.
 */
export async function runOnScripts(args: Args, action: ScriptAction): Promise<number> {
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
