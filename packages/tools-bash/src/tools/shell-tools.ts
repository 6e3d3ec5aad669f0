import type { Tool } from "@gaia/core";
import type { ShellToolOptions } from "../shell/options.ts";
import { bashBackground } from "./bash-background.ts";
import { bashExecute } from "./bash-execute.ts";
import { envInspect } from "./env-inspect.ts";
import { withMaskedOutput, withoutFreeLooking } from "./masked-output.ts";
import { processList } from "./process-list.ts";

/** bash_execute, env_inspect, bash_background and process_list, which share one shell in each conversation. */
export function shellTools(options: ShellToolOptions = {}): Tool[] {
  return [
    withMaskedOutput(bashExecute(options)),
    envInspect(),
    withoutFreeLooking(bashBackground(options)),
    processList(),
  ];
}
