import type { Args } from "../args.ts";
import { completeInput } from "../commands/complete.ts";
import { handleInput } from "../commands/dispatch.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { consoleHooks } from "../console/hooks.ts";
import { LineInput } from "../console/line-input.ts";
import { EXIT } from "../exit-codes.ts";
import { watchForShutdown } from "../signals.ts";
import { type Started, startAgent } from "../start-agent.ts";

/** A conversation a line at a time, typed or piped. Piped, the exit code tells whether every line worked. */
export async function lineConsole(args: Args): Promise<number> {
  const frontend = new ConsoleFrontend();
  const input = new LineInput(process.stdin, {
    // Keys can arrive before the agent is open.
    complete: (line) => starting.then(({ agent }) => completeInput(line, agent)),
    onInterrupt: () => shutdown.interrupt(),
  });
  frontend.listenTo(input);
  let turn: AbortController | undefined;
  let armed = false;
  const shutdown = watchForShutdown(() => {
    if (frontend.suspended) return true;
    if (!input.interactive || turn?.signal.aborted) return false;
    if (turn) {
      turn.abort();
      input.dropWaiting();
    } else if (input.clearLine() !== "") armed = false;
    else if (armed) return false;
    else {
      armed = true;
      input.interject("Press ctrl-c again, or ctrl-d, to quit.");
    }
    return true;
  });
  shutdown.signal.addEventListener("abort", () => turn?.abort());

  const hooks = consoleHooks(frontend, () => started);
  const starting = startAgent(args, hooks);
  const started: Started = await starting.catch((error: unknown) => {
    input.close();
    throw error;
  });
  const { agent } = started;
  let failed = false;
  try {
    if (input.interactive) {
      frontend.showConversation(agent.conversation.entries);
      frontend.show("gaia-bash: say what you need, or /help.", "info");
    }
    while (!frontend.exited) {
      frontend.screen.settle();
      const line = await input.next(frontend.screen.style.bold("> "), shutdown.signal);
      if (line === undefined) break;
      armed = false;
      turn = new AbortController();
      frontend.signal = turn.signal;
      if (!(await handleInput(line, { ...started, frontend, signal: turn.signal }))) failed = true;
      turn = undefined;
    }
    const saved = agent.conversation.entries.length > 0 && agent.session;
    if (saved && input.interactive) frontend.show(`To go on later: gaia-bash --resume ${saved.id}`, "info");
  } finally {
    input.close();
    await agent.close();
  }
  return shutdown.exitCode ?? (failed && !input.interactive ? EXIT.failed : EXIT.ok);
}
