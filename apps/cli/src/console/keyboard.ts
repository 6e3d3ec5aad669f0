import { openSync } from "node:fs";
import { ReadStream } from "node:tty";
import { userAtTerminal } from "../descriptors.ts";
import type { Answers } from "./line-input.ts";
import { TypedLines } from "./typed-lines.ts";

/**
 * The user's terminal, also when stdin is a pipe; undefined if they could not see a question. It is taken only while
 * one is open, so that keys meant for the shell or a pager reach it.
 */
export function borrowKeyboard(): Answers | undefined {
  if (!userAtTerminal()) return undefined;
  return {
    interactive: true,
    answer: async (prompt, signal) => {
      const keys = process.stdin.isTTY ? process.stdin : new ReadStream(openSync("/dev/tty", "r"));
      const input = new TypedLines(keys);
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
