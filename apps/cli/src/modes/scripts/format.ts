import { formatScripts } from "@gaia/bash-agent";
import type { Args } from "../../args.ts";
import { runOnScripts } from "./run-on-scripts.ts";

/** `--fmt`. */
export function formatMode(args: Args): Promise<number> {
  return runOnScripts(args, (names, context) => formatScripts(names, context, args.check));
}
