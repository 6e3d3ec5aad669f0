import type { AgentEvent, TurnEnd } from "@gaia/core";
import { type Args, UsageError } from "../args.ts";
import type { Activity } from "../console/activity.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { joinInput, readPipedInput } from "../piped-input.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, type Started, startAgent } from "../start-agent.ts";

export interface OneTurn {
  activity: Activity;
  /** Called once stdin has been read. */
  hooks(started: () => Started, signal: AbortSignal): Hooks;
  follow(events: AsyncIterable<AgentEvent>, config: Started["config"]): Promise<TurnEnd>;
}

/** What the single query and `--print` share: the query joined with stdin, one turn, and the exit code. */
export async function oneTurn(args: Args, { activity, hooks, follow }: OneTurn): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const input = await readPipedInput(activity, signal, args.query !== undefined);
  if (signal.aborted) return shutdown.exitCode ?? EXIT.interrupted;
  if (args.query === undefined && input.toString("latin1", 0, 65_536).trim() === "") {
    throw new UsageError("There is no query: give one as an argument, or pipe it in.");
  }

  const given = hooks(() => started, signal);
  const started: Started = await startAgent(args, given);
  const { agent } = started;
  try {
    const confirmDownload = args.yes ? async (): Promise<boolean> => true : given.confirmDownload;
    const window = async (): Promise<number> =>
      (await agent.conversation.model.prepare({ signal, confirmDownload, onEvent: (event) => activity.see(event) }))
        .contextSize;
    const query = await joinInput(args.query, input, started, window);
    const end = await follow(agent.send(query, { signal }), started.config);
    return shutdown.exitCode ?? exitCodeOf(end);
  } catch (error) {
    if (shutdown.exitCode === undefined) throw error;
    return shutdown.exitCode;
  } finally {
    activity.stop();
    await agent.close();
  }
}
