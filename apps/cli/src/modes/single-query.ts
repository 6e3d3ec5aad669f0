import { openSync, readFileSync } from "node:fs";
import { ReadStream } from "node:tty";
import type { Args } from "../args.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { consoleHooks } from "../console/hooks.ts";
import { LineInput } from "../console/line-input.ts";
import { oneTurn } from "./one-turn.ts";

/** One query with its work shown, and with questions if there is a terminal to ask at. */
export async function singleQuery(args: Args): Promise<number> {
  const frontend = new ConsoleFrontend();
  let input: LineInput | undefined;
  try {
    return await oneTurn(args, {
      activity: frontend.activity,
      hooks: (started, signal) => {
        const keyboard = openKeyboard();
        input = keyboard && new LineInput(keyboard);
        if (input) frontend.listenTo(input);
        frontend.signal = signal;
        return consoleHooks(frontend, started);
      },
      follow: (events) => frontend.follow(events),
    });
  } finally {
    input?.close();
  }
}

/** The user's terminal, also when stdin is a pipe. A question that they could not see is not asked. */
function openKeyboard(): ReadStream | undefined {
  if (!process.stderr.isTTY || inBackground()) return undefined;
  if (process.stdin.isTTY) return process.stdin;
  try {
    return new ReadStream(openSync("/dev/tty", "r"));
  } catch {
    return undefined;
  }
}

/** Touching the terminal would get a background job stopped. */
function inBackground(): boolean {
  try {
    const stat = readFileSync("/proc/self/stat", "utf8");
    const [, , group, , , foreground] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return group !== foreground && foreground !== "-1";
  } catch {
    return false;
  }
}
