import { lintScripts } from "@gaia/bash-agent";
import { type Args, UsageError } from "../../args.ts";
import { runOnScripts } from "./run-on-scripts.ts";

const FORMATS = ["text", "json", "sarif"] as const;

/** `--lint`. Unlike /lint, it fails on warnings and errors, as CI needs. */
export async function lintMode(args: Args): Promise<number> {
  const format = FORMATS.find((name) => name === (args.format ?? "text"));
  if (!format) throw new UsageError(`--format takes text, json or sarif, not ${JSON.stringify(args.format)}.`);
  return runOnScripts(args, (names, context) => lintScripts(names, context, { format, strict: true }));
}
