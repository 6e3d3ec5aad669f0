import { optionsFromFlags } from "@gaia/bash-agent";
import type { Args } from "../args.ts";

/** The flags and settings that change what can happen unasked, a word for each. */
export function describeModes(args: Args): string[] {
  const { yes, readOnly, sandbox } = optionsFromFlags(args);
  const modes = [
    yes && "--yes",
    readOnly && "--read-only",
    sandbox && (sandbox.network ? "sandbox+network" : "sandbox"),
  ];
  return modes.filter((mode) => typeof mode === "string");
}
