import { openSync } from "node:fs";
import { ReadStream } from "node:tty";
import { describeDownload, showPreview } from "@gaia/bash-agent";
import type { Decision } from "@gaia/core";
import { consoleUser } from "../command-prompts/console-user.ts";
import type { PasswordGuard } from "../command-prompts/password-guard.ts";
import { userAtTerminal } from "../input-source.ts";
import type { Hooks, Started } from "../start-agent.ts";
import { ConsoleFrontend } from "./console-frontend.ts";
import { Questions } from "./questions.ts";
import { TypedLines } from "./typed-lines.ts";

/** The console for a run that does one thing and exits. It asks questions if the user is at a terminal. */
export function singleRunFrontend(): ConsoleFrontend {
  const frontend = new ConsoleFrontend();
  if (userAtTerminal()) frontend.questions = new Questions(frontend.screen, { interactive: true, answer: readAnswer });
  return frontend;
}

/** The agent's callbacks for the console. If there is nobody to ask, they leave the agent unattended. */
export function consoleHooks(frontend: ConsoleFrontend, started: () => Started, passwords?: PasswordGuard): Hooks {
  const { questions } = frontend;
  const user = questions && consoleUser(frontend);
  return {
    onWarning: (message) => frontend.show(message, "warning"),
    ...(process.stderr.isTTY && { terminal: (sequence: string) => void process.stderr.write(sequence) }),
    ...(questions && {
      user: user && (passwords?.watch(user) ?? user),
      ask: (request, signal) => {
        const approve = (): Promise<Decision> =>
          questions.approve(request, signal, (command) => showPreview(started().agent, command, frontend, signal));
        return passwords?.approving(request, approve) ?? approve();
      },
      confirmDownload: (download) => questions.confirmDownload(describeDownload(download), frontend.signal),
    }),
  };
}

/**
 * Reads one line from the terminal, even when stdin is a pipe. The keyboard is released afterwards, so that keys that
 * are meant for the shell or a pager reach it.
 */
async function readAnswer(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
  const keyboard = process.stdin.isTTY ? process.stdin : new ReadStream(openSync("/dev/tty", "r"));
  const input = new TypedLines(keyboard);
  try {
    return await input.answer(prompt, signal);
  } finally {
    input.clearLine();
    input.close();
    if (keyboard !== process.stdin) keyboard.destroy();
  }
}
