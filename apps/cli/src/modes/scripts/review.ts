import { reviewScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { runScriptJob } from "./script-job.ts";

/** `--review`, and `--posix` without `--fix`. Only what a tool found decides the exit code, so it is the same each time. */
export function reviewMode(args: Args): Promise<number> {
  return runScriptJob(args, (names, context) => reviewScripts(names, context, { posix: args.posix, strict: true }));
}
