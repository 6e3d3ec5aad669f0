import { openSync } from "node:fs";
import { ReadStream } from "node:tty";
import { suggestCommand } from "@gaia/bash-agent";
import type { Args } from "../args.ts";
import { Activity } from "../console/activity.ts";
import { Screen } from "../console/screen.ts";
import { EXIT } from "../exit-codes.ts";
import { followTurn } from "../follow-turn.ts";
import { askOnce, calledByIntegration } from "../shell-init/ask-once.ts";

const CTRL_C = 3;

/** `--command`: stdout gets one command, or nothing. The command is never run. */
export function oneCommand(args: Args): Promise<number> {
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
