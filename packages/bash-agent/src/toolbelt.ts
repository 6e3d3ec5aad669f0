import type { CallGuard } from "@gaia/core";
import {
  type Approver,
  type ChatModel,
  type Environment,
  HostWorkspace,
  type TerminalUser,
  type Tool,
  type ToolMiddleware,
  ToolRegistry,
  type ToolRegistryOptions,
  type Workspace,
} from "@gaia/core";
import type { SandboxOptions } from "@gaia/sandbox";
import { checkWrittenScripts, scriptTools, shellTools } from "@gaia/tools-bash";
import { fsTools } from "@gaia/tools-fs";
import { gitTools } from "@gaia/tools-git";
import { writeCommitMessage } from "./prompts/commit-message.ts";
import { ConfigError } from "./settings/config-error.ts";
import { type ConnectOptions, openTarget } from "./target.ts";
import type { Undo } from "./undo.ts";

/** Keys to our own servers, which no command needs. */
const OWN_SECRETS = ["GAIA_API_KEY", "LEMONADE_API_KEY"];

export interface WorkspaceOptions extends ConnectOptions {
  /** Defaults to the process's directory. With a `target`, a folder there. */
  root?: string;
  /** Defaults to the process's environment. None of it is sent to a `target`. */
  env?: Environment;
  /** Runs the tools in a bubblewrap sandbox, or fails to open. The fields are as for `openSandbox`. */
  sandbox?: { network: boolean } & Pick<SandboxOptions, "hidden" | "closed" | "readable" | "showCredentials">;
  /** Told of what the sandbox takes out of a repository. */
  onWarning?: (message: string) => void;
}

export interface ToolbeltOptions {
  workspace: Workspace;
  /** Gives the model that writes commit messages. Without it, `git_commit` needs a message. */
  model?: () => ChatModel;
  /** Writes to the user's terminal, for the clipboard. Never a protocol's stdout. */
  terminal?: (sequence: string) => void;
  /** Answers commands that wait at their terminal. */
  user?: TerminalUser;
  approve?: Approver;
  permitted?: ToolRegistryOptions["permitted"];
  /** Applies deny rules and `--read-only`. */
  guard?: CallGuard & { describe(tool: Tool): Tool };
  extraTools?: readonly Tool[];
  middleware?: readonly ToolMiddleware[];
  /** Saves files before each call. Its middleware runs inside `checkWrittenScripts`, so the two share round trips. */
  undo?: Pick<Undo, "middleware">;
  /** Told of each script that a call writes. */
  onScript?: (path: string) => void;
}

/** The machine that the tools are to see. The caller closes it. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { env = process.env, sandbox, target, onWarning } = options;
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !OWN_SECRETS.includes(name)));
  if (target && sandbox)
    throw new ConfigError("A target cannot be used with the sandbox, which works on this machine only.");
  if (target !== undefined) return openTarget(target, { ...options, env: kept });
  const { root = process.cwd() } = options;
  if (!sandbox) return new HostWorkspace({ root, env: kept });
  return (await import("@gaia/sandbox")).openSandbox({ ...sandbox, root, env: kept, onWarning });
}

/** A new registry of all 17 tools, which checks each script as it is written. */
export function createToolbelt(options: ToolbeltOptions): ToolRegistry {
  const { workspace, model, terminal, approve, permitted, extraTools = [], middleware = [], undo, onScript } = options;
  const tools = [
    ...shellTools({ user: options.user }),
    ...fsTools(),
    // The terminal, and through it the clipboard, is outside the sandbox.
    ...scriptTools({ terminal: workspace.confined ? undefined : terminal, isolate }),
    ...gitTools({ writeMessage: model && ((prompt, { signal }) => writeCommitMessage(model(), prompt, signal)) }),
    ...extraTools,
  ];
  const { guard } = options;
  return new ToolRegistry({
    tools: tools.map((tool) => guard?.describe(tool) ?? tool),
    guard,
    workspace,
    approve,
    permitted,
    middleware: [...middleware, checkWrittenScripts({ onScript }), ...(undo ? [undo.middleware] : [])],
  });
}

/** A sandbox for a test run. Undefined if bubblewrap does not work, or the workspace is remote or a sandbox already. */
export async function isolate(folder: string, workspace: Workspace): Promise<Workspace | undefined> {
  if (workspace.confined || workspace.target) return undefined;
  const { openSandbox, SandboxError } = await import("@gaia/sandbox");
  // The copy holds only what the tests may read.
  return openSandbox({ root: folder, env: workspace.env, showCredentials: true }).catch((error: unknown) => {
    if (!(error instanceof SandboxError)) throw error;
    return undefined;
  });
}
