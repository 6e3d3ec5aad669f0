import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { completeInput, handleInput } from "../commands/dispatch.ts";
import { connect } from "../connect.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { consoleHooks } from "../console/hooks.ts";
import { pipedInput } from "../console/line-input.ts";
import { TypedLines } from "../console/typed-lines.ts";
import { EXIT } from "../exit-codes.ts";
import { watchForShutdown } from "../signals.ts";
import { resumeCommand, type Started, startAgent } from "../start-agent.ts";

/** A conversation a line at a time, typed or piped. Piped, the exit code tells whether every line worked. */
export async function lineConsole(args: Args): Promise<number> {
  const remote = await connect(args);
  const frontend = new ConsoleFrontend();
  const keyboard = process.stdin.isTTY
    ? new TypedLines(process.stdin, {
        // Keys can arrive before the agent is open.
        complete: (line) => starting.then(({ agent }) => completeInput(line, agent)),
        onInterrupt: () => shutdown.interrupt(),
      })
    : undefined;
  const input = keyboard ?? pipedInput();
  frontend.listenTo(input);
  let turn: AbortController | undefined;
  let armed = false;
  const shutdown = watchForShutdown(() => {
    if (frontend.suspended) return true;
    if (!keyboard || turn?.signal.aborted) return false;
    if (turn) {
      turn.abort();
      keyboard.dropWaiting();
    } else if (keyboard.clearLine() !== "") armed = false;
    else if (armed) return false;
    else {
      armed = true;
      keyboard.interject("Press ctrl-c again, or ctrl-d, to quit.");
    }
    return true;
  });
  shutdown.signal.addEventListener("abort", () => turn?.abort());

  const hooks = consoleHooks(frontend, () => started);
  const starting = startAgent(args, hooks, remote);
  const started: Started = await starting.catch((error: unknown) => {
    keyboard?.close();
    throw error;
  });
  const { agent } = started;
  let exitCode: number = EXIT.ok;
  try {
    if (input.interactive) {
      frontend.showConversation(agent.conversation.entries);
      frontend.show("gaia-bash: say what you need, or /help.", "info");
    }
    const prompt = frontend.screen.style.bold(`${visible(remote?.target ?? "")}> `);
    while (!frontend.exited) {
      const line = await input.next(frontend.screen.prompt(prompt), shutdown.signal);
      if (line === undefined) break;
      armed = false;
      turn = new AbortController();
      frontend.signal = turn.signal;
      exitCode = Math.max(exitCode, await handleInput(line, { ...started, frontend, signal: turn.signal }));
      turn = undefined;
    }
    const saved = resumeCommand(agent);
    if (saved && input.interactive) frontend.show(`To go on later: ${saved}`, "info");
  } finally {
    keyboard?.close();
    await started.close();
  }
  return shutdown.exitCode ?? (keyboard ? EXIT.ok : exitCode);
}
