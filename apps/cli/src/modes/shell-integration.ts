import { openSync } from "node:fs";
import { ReadStream } from "node:tty";
import {
  createModel,
  explainCommand,
  openGuard,
  openWorkspace,
  optionsFromFlags,
  type ShellQuestion,
  suggestCommand,
  type UserShell,
} from "@gaia/bash-agent";
import { UsageError } from "@gaia/bash-agent/command-line";
import { decodeText, oneLine, visible } from "@gaia/core";
import { basename } from "@gaia/core/path";
import type { Args } from "../args.ts";
import { connect } from "../connect.ts";
import { Activity } from "../console/activity.ts";
import { Screen } from "../console/screen.ts";
import { withDebugLog } from "../debug-log.ts";
import { EXIT } from "../exit-codes.ts";
import { readPipedInput } from "../input/piped-input.ts";
import { initScript } from "../shell-init/init-script.ts";
import { watchForShutdown } from "../signals.ts";
import { followTurn } from "../turns.ts";

const CTRL_C = 3;
const SHELLS: readonly UserShell[] = ["bash", "zsh", "fish"];

/** `--command`: stdout gets one command, or nothing. The command is never run. */
export function printSuggestedCommand(args: Args): Promise<number> {
  const screen = new Screen();
  const activity = new Activity(screen);
  return askOnce(args, async (question, interrupt) => {
    if (calledByIntegration()) swallowKeys(interrupt);
    const events = suggestCommand(args.command ?? "", question);
    const { outcome, answer } = await followTurn(events, (event) => activity.see(event));
    if (outcome !== "answered") return EXIT.failed;
    screen.out(`${answer}\n`);
    return EXIT.ok;
  });
}

/**
 * Reads and discards the terminal's keys until we exit. An Enter that was pressed during the wait would otherwise run
 * the command before the user has seen it, and a ctrl-c would reach the shell and clear the user's line.
 */
function swallowKeys(interrupt: () => void): void {
  let keyboard: ReadStream;
  try {
    keyboard = new ReadStream(openSync("/dev/tty", "r"));
  } catch {
    // Windows has no such file.
    return;
  }
  keyboard.on("error", interrupt).on("data", (keys: Buffer) => keys.includes(CTRL_C) && interrupt());
  keyboard.setRawMode(true);
  process.once("exit", () => keyboard.setRawMode(false));
}

/** `--why STATUS COMMAND`, with the command's output on stdin if it is known. Nothing is run. */
export async function explainFailure(args: Args): Promise<number> {
  const [status = "", command = "", ...extra] = args.paths ?? [];
  if (!/^[1-9]\d{0,2}$/.test(status) || command.trim() === "" || extra.length > 0) {
    throw new UsageError("--why takes an exit status and a command, as in: gaia-bash --why 2 'ls /nowhere'.");
  }
  const screen = new Screen();
  const activity = new Activity(screen);
  const inform = (message: string): void => activity.inform(message);
  const { bytes } = await readPipedInput({ signal: new AbortController().signal, expected: "possible", inform });
  const output = decodeText(bytes);
  inform(`${oneLine(command.trim(), 200)} (exit status ${status}${/\S/.test(output) ? "" : ", no output seen"})`);

  return askOnce(args, async (question) => {
    const events = explainCommand({ command, status: Number(status), output }, question);
    const { outcome } = await followTurn(events, (event) => {
      if (event.type === "text") screen.out(visible(event.text));
      activity.see(event);
    });
    return outcome === "answered" ? EXIT.ok : EXIT.failed;
  });
}

/** Whether ctrl-g or gaia-why has started us. */
function calledByIntegration(): boolean {
  return process.env.GAIA_SHELL_INTEGRATION === "1";
}

/**
 * Opens a model and a workspace for `--command` or `--why`, with no tools or session. Returns the exit code of `ask`.
 */
async function askOnce(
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
