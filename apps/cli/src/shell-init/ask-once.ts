import { basename } from "node:path";
import {
  createModel,
  openGuard,
  openWorkspace,
  optionsFromFlags,
  type ShellQuestion,
  type UserShell,
} from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import { type Args, UsageError } from "../args.ts";
import { connect } from "../connect.ts";
import { withDebugLog } from "../debug-log.ts";
import { watchForShutdown } from "../signals.ts";
import { initScript } from "./init-script.ts";

const SHELLS: readonly UserShell[] = ["bash", "zsh", "fish"];

/** Whether ctrl-g or gaia-why has started us. */
export function calledByIntegration(): boolean {
  return process.env.GAIA_SHELL_INTEGRATION === "1";
}

/**
 * Opens a model and a workspace for `--command` or `--why`, with no tools or session. Returns the exit code of `ask`.
 */
export async function askOnce(
  args: Args,
  ask: (question: ShellQuestion, interrupt: () => void) => Promise<number>,
): Promise<number> {
  const { config, sandbox, target, yes, deny, warnings } = optionsFromFlags(args);
  for (const warning of warnings) process.stderr.write(`Warning: ${visible(warning)}\n`);
  // The user's shell runs on this machine and outside any sandbox, whatever the settings say.
  const here = calledByIntegration();
  // The login shell of this machine says nothing of a target's.
  const shell = userShell(target ? undefined : process.env.SHELL);
  // The saved script is refreshed here after an upgrade, because an rc file that sources it never starts Node.
  if (here) initScript(shell);
  const workspace = here ? await openWorkspace() : ((await connect(args)) ?? (await openWorkspace({ sandbox })));
  const shutdown = watchForShutdown();
  const plain = createModel(config);
  const model = args.debug ? withDebugLog(plain, (line) => process.stderr.write(`${line}\n`)) : plain;
  try {
    // Deny rules also keep files out of the prompt.
    await openGuard(workspace, { dataFolder: config.dataFolder, deny });
    const question = { model, config, workspace, shell, mayDownload: yes, signal: shutdown.signal };
    const exitCode = await ask(question, shutdown.interrupt);
    return shutdown.exitCode ?? exitCode;
  } finally {
    await Promise.all([model.close?.(), workspace.close()]);
  }
}

function userShell(loginShell = ""): UserShell {
  const named = process.env.GAIA_SHELL?.trim();
  const shell = SHELLS.find((name) => name === basename(named || loginShell));
  if (named && !shell) throw new UsageError(`GAIA_SHELL must be bash, zsh or fish, not ${JSON.stringify(named)}.`);
  return shell ?? "bash";
}
