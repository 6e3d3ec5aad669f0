import { type Config, configOf } from "./config.ts";
import { type SettingFlags, Settings } from "./settings/resolve.ts";
import type { TargetOption } from "./target.ts";
import type { WorkspaceOptions } from "./toolbelt.ts";

/** The command-line flags that mean the same in every app, once parsed. */
export interface CommonFlags extends SettingFlags {
  yes?: boolean;
}

/** The flags that say where the tools work, and what they may do there. */
export type WorkspaceFlags = Pick<
  SettingFlags,
  "sandbox" | "sandbox-network" | "ssh" | "container" | "pod" | "deny" | "read-only" | "profile" | "cwd"
>;

/** Where the tools work, and what they may not do there. */
export interface ToolOptions extends Pick<WorkspaceOptions, "sandbox" | "target"> {
  deny: string[];
  readOnly: boolean;
  /** The file or flag that each rule came from, to name in an error. */
  ruleSources: ReadonlyMap<string, string>;
  /** Warnings about settings that were given but are not used. The caller shows them. */
  warnings: readonly string[];
}

export interface FlagOptions extends ToolOptions {
  config: Config;
  yes?: boolean;
  allow: string[];
  /** Where each value came from. */
  settings: Settings;
}

/** The settings of the files and variables with the flags laid over them, as options for `BashAgent.open` or `openWorkspace`. */
export function optionsFromFlags(flags: CommonFlags, { folder }: { folder?: string } = {}): FlagOptions {
  const settings = new Settings(flags, process.env, { folder });
  const config = configOf(settings, process.env);
  return { ...toolOptionsOf(settings), config, yes: flags.yes, allow: settings.rules("allow"), settings };
}

/** As `optionsFromFlags`, for a job without a model. Variables are not read, so a wrong one cannot stop the job. */
export function workspaceFromFlags(flags: WorkspaceFlags): ToolOptions {
  return toolOptionsOf(new Settings(flags, process.env, { variables: false }));
}

function toolOptionsOf(settings: Settings): ToolOptions {
  const network = settings.value("sandboxNetwork") === true;
  const kind = (["ssh", "container", "pod"] as const).find((key) => settings.value(key) !== undefined);
  const rules = [...settings.given("allow"), ...settings.given("deny")];
  return {
    sandbox: settings.value("sandbox") || network ? { network } : undefined,
    ...(kind && { target: { [kind]: settings.value(kind) } as TargetOption }),
    deny: settings.rules("deny"),
    readOnly: settings.value("readOnly") === true,
    ruleSources: new Map(rules.flatMap(({ value, subject }) => value.map((rule) => [rule, subject]))),
    warnings: settings.warnings,
  };
}
