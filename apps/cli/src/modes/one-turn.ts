import { type AgentEvent, ModelError } from "@gaia/core";
import type { Args } from "../args.ts";
import { handleInput } from "../commands/dispatch.ts";
import type { ConsoleFrontend } from "../console/console-frontend.ts";
import { EXIT } from "../exit-codes.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, type Started, startAgent } from "../start-agent.ts";
import { describeFailure } from "../text/describe.ts";
import { askWithInput, readRequest } from "./ask-with-input.ts";

export interface OneTurnOptions {
  frontend: ConsoleFrontend;
  hooks(started: () => Started): Hooks;
  /** Shows the turn, and returns its exit code. */
  follow(events: AsyncIterable<AgentEvent>, config: Started["config"]): Promise<number>;
}

/** What the single query and `--print` share: a slash command, or one turn on the query joined with stdin. */
export async function oneTurn(args: Args, { frontend, hooks: makeHooks, follow }: OneTurnOptions): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const { activity } = frontend;
  frontend.signal = signal;
  const request = await readRequest(args, signal, (message) => activity.inform(message));
  if (signal.aborted) return shutdown.exitCode ?? EXIT.interrupted;

  const hooks = makeHooks(() => started);
  const started: Started = await startAgent(args, hooks);
  const onEvent = (event: AgentEvent): void => activity.see(event);
  try {
    const exitCode =
      typeof request === "string"
        ? await handleInput(request, { ...started, frontend, signal })
        : await follow(askWithInput(args, request, { started, hooks, signal, onEvent }), started.config);
    return shutdown.exitCode ?? exitCode;
  } catch (error) {
    if (shutdown.exitCode !== undefined) return shutdown.exitCode;
    if (!(error instanceof ModelError)) throw error;
    activity.fail(describeFailure(error));
    return EXIT.failed;
  } finally {
    activity.stop();
    await started.close();
  }
}
