import { UsageError } from "@gaia/bash-agent/command-line";
import { type AgentEvent, decodeText, ModelError } from "@gaia/core";
import type { Args } from "../args.ts";
import { isCommand } from "../commands/dispatch.ts";
import { joinInput } from "../input/join-input.ts";
import { LATE_INPUT, type PipedInput, readPipedInput } from "../input/piped-input.ts";
import { saveInput } from "../input/saved-inputs.ts";
import type { Hooks, Started } from "../start-agent.ts";

const TOO_LARGE_WITHOUT_TOOLS =
  "The piped input is binary or too large for the context window, and without tools the model cannot read it from a file. Nothing was sent. Pipe in less, or leave out --no-tools.";

/** Returns the query if it is a slash command. Otherwise reads the piped input, which may be empty. */
export async function readRequest(
  { query }: Args,
  signal: AbortSignal,
  inform: (message: string) => void,
): Promise<string | PipedInput> {
  // A slash command can come only from the command line. Piped text is data, and must not be able to call /run.
  if (query !== undefined && isCommand(query)) return query;
  const input = await readPipedInput({ signal, expected: query === undefined ? "needed" : "possible", inform });
  if (query === undefined && !signal.aborted && !/\S/.test(decodeText(input.bytes))) {
    throw new UsageError("There is no query: give one as an argument, or pipe it in.");
  }
  return input;
}

/** Runs the turn for a query and its piped input. The turn fails if input arrives after it has started without any. */
export async function* askWithInput(
  args: Args,
  { bytes, late }: PipedInput,
  { started, hooks, signal, onEvent }: AskOptions,
): AsyncIterable<AgentEvent> {
  const { agent } = started;
  const confirmDownload = args.yes ? async (): Promise<boolean> => true : hooks.confirmDownload;
  const query = await joinInput(args.query, bytes, {
    window: async () => (await agent.conversation.model.prepare({ signal, confirmDownload, onEvent })).contextSize,
    save: async (input) => {
      if (started.config.tools === false) throw new Error(TOO_LARGE_WITHOUT_TOOLS);
      return saveInput(input, started, hooks.onWarning);
    },
  }).catch((error: unknown) => {
    if (!signal.aborted && !(error instanceof ModelError)) throw error;
    return { error };
  });
  // If the model could not be loaded, report that as a failed turn, as it would be without piped input.
  if (typeof query !== "string") return yield* agent.conversation.run(() => Promise.reject(query.error), { signal });
  for await (const event of agent.send(query, { signal: AbortSignal.any([signal, late]) })) {
    if (event.type !== "turn_end" || !late.aborted) yield event;
    else yield { ...event, outcome: "failed", answer: "", error: { code: "internal", message: LATE_INPUT } };
  }
}

interface AskOptions {
  started: Started;
  hooks: Hooks;
  signal: AbortSignal;
  /** Receives the progress of loading the model, which happens before the turn if the window's size is needed. */
  onEvent(event: AgentEvent): void;
}
