import {
  findProjectRoot,
  fromGitBash,
  gitBashOf,
  homeFolder,
  type InstalledPrograms,
  installedPrograms,
  ReadPolicy,
  type ToolContext,
  type Workspace,
} from "@gaia/core";
import type { CommandExpansionPart } from "unbash";
import { ConversationShell, shellState } from "../shell/conversation-shell.ts";
import { shellEnvironment } from "../shell/environment.ts";
import { BashSnapshot } from "../shell/protocol/snapshot.ts";
import type { ShellPlace } from "./command-parts.ts";

/** All that a variable can hold. A loop's has several values, one at a time. */
export interface KnownVariable {
  values: string[];
  loops: boolean;
}

/** The shell that a command would run in, and the project around it. */
export interface ShellView extends ShellPlace {
  context: ToolContext;
  workspace: Workspace;
  project: string;
  policy: ReadPolicy;
  installed: InstalledPrograms;
  /** The exported variables. */
  env: Readonly<Record<string, string>>;
  /** The names of those that earlier commands have set, changed or removed. */
  changedVariables: string[];
  /** Whether globs match as they do in a new bash. */
  usualGlobs: boolean;
  /** The variables of the command whose values its text tells. */
  variables?: ReadonlyMap<string, KnownVariable>;
  /** The file names that a substitution can give. Only for a command that changes nothing, as they are listed first. */
  namesOf?: (part: CommandExpansionPart, quoted: boolean, folder: string) => Promise<string[] | undefined>;
}

const GLOB_SETTING = /shopt -s (dotglob|nocaseglob|nullglob|globstar)|set -o noglob|^declare -\S+ GLOBIGNORE=/m;
const CD_SETTING = /shopt -s cdable_vars|^declare -\S+ CDPATH="[^"]/m;

/** Looks at the conversation's shell as its last command left it. One view serves one command. */
export async function shellView(context: ToolContext, redefined?: ReadonlySet<string>): Promise<ShellView> {
  const { workspace, state } = context;
  const [{ cwd, env: exported }, project, policy, installed] = await Promise.all([
    shellState(state),
    findProjectRoot(workspace),
    ReadPolicy.open(workspace),
    installedPrograms(workspace),
  ]);
  const gitBash = gitBashOf(workspace);
  // Git Bash respells HOME when it starts, which must not pass for a command's change to it.
  const home = gitBash && exported.HOME && fromGitBash(gitBash, undefined, exported.HOME);
  const env = home ? { ...exported, HOME: home } : exported;
  const snapshot = state.use(ConversationShell).session?.snapshot;
  const settings = snapshot instanceof BashSnapshot ? snapshot.restoreScript({}) : "";
  const atStart = shellEnvironment(workspace.env);
  return {
    context,
    workspace,
    project,
    policy,
    installed,
    cwd,
    env,
    redefined,
    gitBash,
    home: homeFolder({ env, target: workspace.target }),
    cdpath: Boolean(env.CDPATH) || CD_SETTING.test(settings),
    changedVariables: Object.keys({ ...atStart, ...env }).filter((name) => atStart[name] !== env[name]),
    usualGlobs: !env.GLOBIGNORE && !GLOB_SETTING.test(settings),
  };
}
