import { type AgentEvent, ModelError } from "@gaia/core";
import type { Args } from "../args.ts";
import { joinInput } from "../input/join-input.ts";
import { LATE_INPUT, type PipedInput } from "../input/piped-input.ts";
import { saveInput } from "../input/saved-inputs.ts";
import type { Hooks, Started } from "../start-agent.ts";

/** The turn for a query with its piped input. It fails if input comes that it has begun without. */
export async function* askWithInput(
  args: Args,
  { bytes, late }: PipedInput,
  { started, hooks, signal, onEvent }: Asking,
): AsyncIterable<AgentEvent> {
  const { agent } = started;
  const confirmDownload = args.yes ? async (): Promise<boolean> => true : hooks.confirmDownload;
  const query = await joinInput(args.query, bytes, {
    window: async () => (await agent.conversation.model.prepare({ signal, confirmDownload, onEvent })).contextSize,
    save: (input) => saveInput(input, started, hooks.onWarning),
  }).catch((error: unknown) => {
    if (!signal.aborted && !(error instanceof ModelError)) throw error;
    return { error };
  });
  // A model that cannot be prepared ends the turn in the same way with input as without.
  if (typeof query !== "string") return yield* agent.conversation.run(() => Promise.reject(query.error), { signal });
  for await (const event of agent.send(query, { signal: AbortSignal.any([signal, late]) })) {
    if (event.type !== "turn_end" || !late.aborted) yield event;
    else yield { ...event, outcome: "failed", answer: "", error: { code: "internal", message: LATE_INPUT } };
  }
}

interface Asking {
  started: Started;
  hooks: Hooks;
  signal: AbortSignal;
  /** Gets the progress of loading the model, where its window must be known first. */
  onEvent(event: AgentEvent): void;
}
