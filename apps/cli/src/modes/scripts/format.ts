import { formatScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { runScriptJob } from "./script-job.ts";

/** `--fmt`. */
export function formatMode(args: Args): Promise<number> {
  return runScriptJob(args, (names, context) => formatScripts(names, context, args.check));
}
