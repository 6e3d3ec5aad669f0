import { type Config, ConfigError, checkedBaseUrl, loadConfig } from "./config.ts";
import type { TargetOption } from "./target.ts";
import type { WorkspaceOptions } from "./toolbelt.ts";

/** The flags that say where the tools work. The targets are lists, so that a second one is refused and not preferred. */
export interface WorkspaceFlags {
  sandbox?: boolean;
  "sandbox-network"?: boolean;
  ssh?: string[];
  container?: string[];
  pod?: string[];
}

/** The command-line flags that mean the same in every app, once parsed. */
export interface CommonFlags extends WorkspaceFlags {
  "base-url"?: string;
  model?: string;
  think?: boolean;
  "no-think"?: boolean;
  yes?: boolean;
  allow?: string[];
}

/** The environment's settings with the flags laid over them, as options for `BashAgent.open` or `openWorkspace`. */
export function optionsFromFlags(
  flags: CommonFlags,
): Pick<WorkspaceOptions, "sandbox" | "target"> & Pick<CommonFlags, "yes" | "allow"> & { config: Config } {
  const given = flags["base-url"];
  // Through the variable, so that a wrong URL in the environment cannot stand in the flag's way.
  const config = loadConfig(
    given === undefined ? process.env : { ...process.env, GAIA_BASE_URL: checkedBaseUrl(given) },
  );
  const thinking = flags.think ?? (flags["no-think"] ? false : config.thinking);
  return {
    config: { ...config, model: flags.model ?? config.model, thinking },
    ...workspaceFromFlags(flags),
    yes: flags.yes,
    allow: flags.allow,
  };
}

/** Options for `openWorkspace`. Throws a `ConfigError` for flags that exclude each other. */
export function workspaceFromFlags(flags: WorkspaceFlags): Pick<WorkspaceOptions, "sandbox" | "target"> {
  const network = flags["sandbox-network"] === true;
  const sandbox = flags.sandbox || network ? { network } : undefined;
  const [first, second] = (["ssh", "container", "pod"] as const).flatMap((kind) =>
    (flags[kind] ?? []).map((address) => ({ kind, address })),
  );
  if (!first) return { sandbox };
  if (second) throw new ConfigError(`--${first.kind} and --${second.kind} name two targets; give one.`);
  if (sandbox) {
    const fence = network ? "--sandbox-network" : "--sandbox";
    throw new ConfigError(`--${first.kind} cannot be used with ${fence}, which works on this machine only.`);
  }
  return { target: { [first.kind]: first.address } as TargetOption };
}
