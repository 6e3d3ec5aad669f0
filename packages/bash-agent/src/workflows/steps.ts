import { type Answer, askAside, ModelError, type Sampling, type Turn, TurnError } from "@gaia/core";

/**
 * Asks the model one thing, with no tools and no history. An empty or endless reply is asked for once more, without
 * thinking. `draft` names a reply that is not to be shown as the answer.
 */
export async function askOnce(turn: Turn, prompt: string, draft?: string, limits: Sampling = {}): Promise<Answer> {
  const ask = async (sampling: Sampling): Promise<Answer> => {
    const { text, finish } = await askAside(
      turn,
      { ...limits, ...sampling, messages: [{ role: "user", content: prompt }] },
      { draft },
    );
    if (text.trim() === "") throw new TurnError("empty_answer", "The model gave no answer. Try another model.");
    return { text, truncated: finish === "length" };
  };
  return ask({}).catch((error: unknown) => {
    if (!isUnusableReply(error)) throw error;
    turn.emit({ type: "retry", reason: error.message.replace(/\. .*/, "") });
    return ask({ thinking: false });
  });
}

/** Whether the model is to blame for a failure, so that another reply may do better. */
export function isUnusableReply(error: unknown): error is TurnError {
  return error instanceof TurnError && (error.code === "repetition" || error.code === "empty_answer");
}

/** Whether a request failed through the model or its server, so that a job can go on with what needs neither. */
export function isModelFailure(error: unknown): error is Error {
  const ranOut = error instanceof TurnError && (error.code === "context_overflow" || error.code === "step_limit");
  return error instanceof ModelError || isUnusableReply(error) || ranOut;
}

/** Adds Markdown of our own to the answer. */
export function say(turn: Turn, text: string): void {
  turn.emit({ type: "text", text });
}

export function inform(turn: Turn, message: string): void {
  turn.emit({ type: "notice", level: "info", message });
}

export function warn(turn: Turn, message: string): void {
  turn.emit({ type: "notice", level: "warning", message });
}

/** Ends a turn on words of our own, which the history keeps as the model's. */
export function answerWith(turn: Turn, text: string): Answer {
  say(turn, text);
  turn.history.add({ role: "assistant", content: text });
  return { text };
}
