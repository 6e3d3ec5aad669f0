import { type Config, loadConfig } from "./config.ts";
import type { WorkspaceOptions } from "./toolbelt.ts";

/** The command-line flags that mean the same in every app, once parsed. */
export interface CommonFlags {
  model?: string;
  think?: boolean;
  "no-think"?: boolean;
  yes?: boolean;
  allow?: string[];
  sandbox?: boolean;
  "sandbox-network"?: boolean;
}

/** The environment's settings with the flags laid over them, as options for `BashAgent.open` or `openWorkspace`. */
export function optionsFromFlags(
  flags: CommonFlags,
): Pick<WorkspaceOptions, "sandbox"> & Pick<CommonFlags, "yes" | "allow"> & { config: Config } {
  const config = loadConfig();
  const thinking = flags.think ?? (flags["no-think"] ? false : config.thinking);
  return {
    config: { ...config, model: flags.model ?? config.model, thinking },
    sandbox: sandboxFromFlags(flags),
    yes: flags.yes,
    allow: flags.allow,
  };
}

export function sandboxFromFlags(flags: CommonFlags): WorkspaceOptions["sandbox"] {
  return flags.sandbox || flags["sandbox-network"] ? { network: flags["sandbox-network"] === true } : undefined;
}
