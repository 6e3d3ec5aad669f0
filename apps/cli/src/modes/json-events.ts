import { type AgentEvent, describeError, ModelError, visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { exitCodeOf, handleInput, isCommand } from "../commands/dispatch.ts";
import { EXIT } from "../exit-codes.ts";
import { readPipedInput } from "../input/piped-input.ts";
import { PipedLines } from "../input/piped-lines.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, startAgent } from "../start-agent.ts";
import { describeFailure } from "../text/describe.ts";
import { askWithInput } from "./ask-with-input.ts";
import { JsonFrontend } from "./json-frontend.ts";

/** `--json-events`: answers the query, or each line of stdin, as one JSON event per line. */
export async function jsonEvents(args: Args): Promise<number> {
  const shutdown = watchForShutdown();
  const { signal } = shutdown;
  const frontend = new JsonFrontend();
  const hooks: Hooks = { onWarning: (message) => frontend.show(message, "warning") };
  const started = await startAgent(args, hooks).catch((error: unknown) => {
    frontend.write({ type: "agent_error", content: describeError(error), code: "not_started" });
    throw error;
  });
  const { agent, config } = started;
  frontend.streaming = config.streaming;
  const finish = (code: number): number => {
    if (args.deadline?.aborted) frontend.fail(describeError(args.deadline.reason), "timeout");
    return frontend.finish(code, {
      total: config.maxSteps,
      session: agent.session?.unsaved ? undefined : agent.session?.id,
      target: agent.tools.workspace.target,
    });
  };

  const answerQuery = async (query: string): Promise<number> => {
    if (isCommand(query)) return finish(await handleInput(query, { ...started, frontend, signal }));
    const inform = (message: string): void => void process.stderr.write(`${message}\n`);
    const input = await readPipedInput({ signal, expected: "unlikely", inform });
    const onEvent = (event: AgentEvent): void => frontend.events.see(event);
    return finish(exitCodeOf(await frontend.follow(askWithInput(args, input, { started, hooks, signal, onEvent }))));
  };
  const answerLines = async (): Promise<number> => {
    const lines = new PipedLines(process.stdin);
    let exitCode: number = EXIT.ok;
    while (!frontend.exited) {
      const line = await lines.next(signal);
      if (line === undefined) break;
      if (line.trim() === "") continue;
      exitCode = Math.max(exitCode, finish(await handleInput(line, { ...started, frontend, signal })));
    }
    return exitCode;
  };

  try {
    const exitCode = await (args.query ? answerQuery(args.query) : answerLines());
    return shutdown.exitCode ?? exitCode;
  } catch (error) {
    const message = describeFailure(error);
    frontend.fail(message, signal.aborted ? "cancelled" : error instanceof ModelError ? error.code : "bad_input");
    process.stderr.write(`gaia-bash: ${visible(message)}\n`);
    const exitCode = finish(EXIT.failed);
    return shutdown.exitCode ?? exitCode;
  } finally {
    await started.close();
  }
}
