import { type Config, checkedBaseUrl, loadConfig } from "./config.ts";
import type { WorkspaceOptions } from "./toolbelt.ts";

/** The command-line flags that mean the same in every app, once parsed. */
export interface CommonFlags {
  "base-url"?: string;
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
  const given = flags["base-url"];
  // Through the variable, so that a wrong URL in the environment cannot stand in the flag's way.
  const config = loadConfig(
    given === undefined ? process.env : { ...process.env, GAIA_BASE_URL: checkedBaseUrl(given) },
  );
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
