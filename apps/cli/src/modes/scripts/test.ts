import { testScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { userAtTerminal } from "../../descriptors.ts";
import { runOnScripts } from "./run-on-scripts.ts";

/** `--test`. If nobody could approve new tests, as in CI, only the saved tests run, and no model is needed. */
export function testMode(args: Args): Promise<number> {
  const extend = Boolean(args.yes || args.sandbox || args["sandbox-network"] || args.allow || userAtTerminal());
  return runOnScripts(args, (names, context) => testScripts(names, context, { extend }));
}
