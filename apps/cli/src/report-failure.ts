import { UsageError } from "@gaia/bash-agent/command-line";
import { visible } from "@gaia/core";
import { EXIT, Interrupted } from "./exit-codes.ts";

/** Tells the user of the error that ended the run, and gives the exit code for it. */
export function reportFailure(error: unknown, debug = false): number {
  if (error instanceof Interrupted) return error.exitCode;
  const wrongUsage = error instanceof UsageError || (error instanceof Error && error.name === "ConfigError");
  const detail = error instanceof Error ? (debug && error.stack) || error.message : String(error);
  process.stderr.write(`gaia-bash: ${visible(detail)}${error instanceof UsageError ? " See gaia-bash --help." : ""}\n`);
  return wrongUsage ? EXIT.usage : EXIT.failed;
}
