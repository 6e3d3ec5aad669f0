import { type AgentEvent, ModelError, type TurnEnd } from "@gaia/core";
import { type Args, UsageError } from "../args.ts";
import { handleInput, isCommand } from "../commands/dispatch.ts";
import type { ConsoleFrontend } from "../console/console-frontend.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { joinInput, readPipedInput } from "../piped-input.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, type Started, startAgent } from "../start-agent.ts";
import { describeFailure } from "../text/describe.ts";

export interface OneTurn {
  frontend: ConsoleFrontend;
  hooks(started: () => Started): Hooks;
  follow(events: AsyncIterable<AgentEvent>, config: Started["config"]): Promise<TurnEnd>;
}

/** What the single query and `--print` share: a slash command, or one turn on the query joined with stdin. */
export async function oneTurn(args: Args, { frontend, hooks, follow }: OneTurn): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const { activity } = frontend;
  frontend.signal = signal;
  // Only from the command line: piped text is data, and must not be able to say /run.
  const command = args.query !== undefined && isCommand(args.query) ? args.query : undefined;
  const input = command ? Buffer.alloc(0) : await readPipedInput(activity, signal, args.query !== undefined);
  if (signal.aborted) return shutdown.exitCode ?? EXIT.interrupted;
  if (args.query === undefined && input.toString("latin1", 0, 65_536).trim() === "") {
    throw new UsageError("There is no query: give one as an argument, or pipe it in.");
  }

  const given = hooks(() => started);
  const started: Started = await startAgent(args, given);
  const { agent } = started;
  try {
    if (command) {
      const worked = await handleInput(command, { ...started, frontend, signal });
      return shutdown.exitCode ?? (worked ? EXIT.ok : EXIT.failed);
    }
    const confirmDownload = args.yes ? async (): Promise<boolean> => true : given.confirmDownload;
    const window = async (): Promise<number> =>
      (await agent.conversation.model.prepare({ signal, confirmDownload, onEvent: (event) => activity.see(event) }))
        .contextSize;
    const query = await joinInput(args.query, input, started, window);
    const end = await follow(agent.send(query, { signal }), started.config);
    return shutdown.exitCode ?? exitCodeOf(end);
  } catch (error) {
    if (shutdown.exitCode !== undefined) return shutdown.exitCode;
    if (!(error instanceof ModelError)) throw error;
    activity.fail(describeFailure(error));
    return EXIT.failed;
  } finally {
    activity.stop();
    await agent.close();
  }
}
