import { type AgentEvent, askAside, ModelError, type Turn, TurnError } from "@gaia/core";
import type { Repair, Repairer } from "@gaia/tools-bash";
import type { SampleFolder } from "./sample-folder.ts";

/** The first reply is the model's best guess. The second is only useful if it differs, so it gets more randomness. */
const TEMPERATURES = [0, 0.7];
const FENCE = "```";

export interface ModelRepairer {
  /** Has the model fix one finding. Returns the reason if the model can no longer be used. */
  fixNext(repair: Repair): Promise<string | undefined>;
}

/** Prepares the model, or says why there is none. Nothing is downloaded for a fix, even with --yes. */
export async function openRepairer(turn: Turn, samples: SampleFolder): Promise<ModelRepairer | string> {
  const { signal } = turn;
  const onEvent = (event: AgentEvent): void => void (event.type === "progress" && turn.emit(event));
  let prefills: boolean;
  try {
    await turn.model.prepare({ signal, onEvent });
    prefills = (await turn.prepare()).supports?.prefill === true;
  } catch (error) {
    return reasonOf(error, signal);
  }

  const ask: Repairer["ask"] = async ({ messages, maxTokens, attempt }) => {
    const prefill = prefills ? `${FENCE}sh\n` : undefined;
    const limits = { maxTokens, thinking: false, stop: [prefill ? FENCE : `\n${FENCE}\n`] };
    const request = { messages, sharedMessages: 1, prefill, temperature: TEMPERATURES[attempt], ...limits };
    // These requests do not count towards the step limit. Only usage is emitted, so the status line keeps naming the
    // script.
    const emit = (event: AgentEvent): void => void (event.type === "usage" && turn.emit(event));
    try {
      const { text, finish } = await askAside({ ...turn, steps: 0, emit }, request, { draft: "a fix" });
      // A small model may open the code block a second time, or close it on the line of its code.
      return finish === "length" ? "" : text.replace(/^```sh\s*(?=```)|(?<=[^\n`])```\s*$/g, "");
    } catch (error) {
      if (error instanceof TurnError) return "";
      throw error;
    }
  };
  const run: Repairer["run"] = async (program) => {
    const result = await samples.run(program);
    return typeof result === "string" ? undefined : result.stdout;
  };
  return {
    fixNext: (repair) =>
      repair.useModel({ ask, run }).then(
        () => undefined,
        (error: unknown) => reasonOf(error, signal),
      ),
  };
}

function reasonOf(error: unknown, signal: AbortSignal): string {
  signal.throwIfAborted();
  if (!(error instanceof ModelError)) throw error;
  const isAbsent = error.code === "unreachable" || error.code === "download_declined";
  return isAbsent ? "no model is reachable. gaia-bash --doctor says how to set one up." : error.message;
}
