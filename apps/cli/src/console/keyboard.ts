import { closeSync, openSync, readFileSync } from "node:fs";
import { ReadStream } from "node:tty";
import { LineInput } from "./line-input.ts";
import type { Answers } from "./questions.ts";

/**
 * The user's terminal, also when stdin is a pipe; undefined if they could not see a question. It is taken only while
 * one is open, so that keys meant for the shell or a pager reach it.
 */
export function borrowKeyboard(): Answers | undefined {
  if (!process.stderr.isTTY || inBackground() || !(process.stdin.isTTY || hasOwnTerminal())) return undefined;
  return {
    interactive: true,
    putBack: () => {},
    answer: async (prompt, signal) => {
      const keys = process.stdin.isTTY ? process.stdin : new ReadStream(openSync("/dev/tty", "r"));
      const input = new LineInput(keys);
      try {
        return await input.answer(prompt, signal);
      } finally {
        input.clearLine();
        input.close();
        if (keys !== process.stdin) keys.destroy();
      }
    },
  };
}

function hasOwnTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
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
