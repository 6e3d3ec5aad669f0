import { type AgentEvent, decodeText, ModelError } from "@gaia/core";
import { type Args, UsageError } from "../args.ts";
import { handleInput, isCommand } from "../commands/dispatch.ts";
import type { ConsoleFrontend } from "../console/console-frontend.ts";
import { EXIT } from "../exit-codes.ts";
import { readPipedInput } from "../input/piped-input.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, type Started, startAgent } from "../start-agent.ts";
import { describeFailure } from "../text/describe.ts";
import { askWithInput } from "./ask-with-input.ts";

export interface OneTurn {
  frontend: ConsoleFrontend;
  hooks(started: () => Started): Hooks;
  /** Shows the turn, and gives its exit code. */
  follow(events: AsyncIterable<AgentEvent>, config: Started["config"]): Promise<number>;
}

/** What the single query and `--print` share: a slash command, or one turn on the query joined with stdin. */
export async function oneTurn(args: Args, { frontend, hooks: makeHooks, follow }: OneTurn): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const { activity } = frontend;
  const { query } = args;
  frontend.signal = signal;
  // Only from the command line: piped text is data, and must not be able to say /run.
  const request =
    query !== undefined && isCommand(query)
      ? query
      : await readPipedInput({
          signal,
          expected: query === undefined ? "needed" : "possible",
          inform: (message) => activity.inform(message),
        });
  if (signal.aborted) return shutdown.exitCode ?? EXIT.interrupted;
  if (query === undefined && typeof request !== "string" && !/\S/.test(decodeText(request.bytes))) {
    throw new UsageError("There is no query: give one as an argument, or pipe it in.");
  }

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
