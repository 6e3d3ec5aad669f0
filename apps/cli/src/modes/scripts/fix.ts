import { fixScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { userAtTerminal } from "../../descriptors.ts";
import { runOnScripts } from "./run-on-scripts.ts";

/** `--fix` and `--posix --fix`. In CI or a commit hook there is nobody to ask, and the flag itself is the consent. */
export function fixMode(args: Args): Promise<number> {
  const options = { port: args.posix, check: args.check, approved: !userAtTerminal() };
  return runOnScripts(args, (names, context) => fixScripts(names, context, options));
}
