import { reviewScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { runOnScripts } from "./run-on-scripts.ts";

/** `--review`, and `--posix` without `--fix`. The model's findings do not affect the exit code, so it is repeatable. */
export function reviewMode(args: Args): Promise<number> {
  return runOnScripts(args, (names, context) => reviewScripts(names, context, { posix: args.posix, strict: true }));
}
