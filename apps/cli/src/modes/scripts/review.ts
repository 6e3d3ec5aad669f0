import { reviewScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { runOnScripts } from "./run-on-scripts.ts";

/** `--review`, and `--posix` without `--fix`. Only what a tool found decides the exit code, so it is the same each time. */
export function reviewMode(args: Args): Promise<number> {
  return runOnScripts(args, (names, context) => reviewScripts(names, context, { posix: args.posix, strict: true }));
}
