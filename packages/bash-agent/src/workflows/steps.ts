import { type Answer, askAside, ModelError, printable, type Sampling, type Turn, TurnError } from "@gaia/core";

/**
 * Sends the model one prompt, with no tools and no history. If the reply is empty or repeats itself, it is asked once
 * more without thinking. With `draft`, the status line shows that name and the reply is not shown as the answer.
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

/** Whether a failure was caused by the model's reply, so that asking again may help. */
export function isUnusableReply(error: unknown): error is TurnError {
  return error instanceof TurnError && (error.code === "repetition" || error.code === "empty_answer");
}

/** A `catch` handler that turns an unusable reply into undefined, and throws any other error again. */
export function ignoreUnusableReply(error: unknown): undefined {
  if (!isUnusableReply(error)) throw error;
}

/** Whether a request failed because of the model or its server. A workflow can then go on with its other steps. */
export function isModelFailure(error: unknown): error is Error {
  const ranOut = error instanceof TurnError && (error.code === "context_overflow" || error.code === "step_limit");
  return error instanceof ModelError || isUnusableReply(error) || ranOut;
}

/** Adds Markdown that the model did not write to the answer. */
export function say(turn: Turn, text: string): void {
  turn.emit({ type: "text", text });
}

export function inform(turn: Turn, message: string): void {
  turn.emit({ type: "notice", level: "info", message });
}

export function warn(turn: Turn, message: string): void {
  turn.emit({ type: "notice", level: "warning", message });
}

/** Ends a turn with a text that the model did not write. The history records it as the model's reply. */
export function answerWith(turn: Turn, text: string): Answer {
  say(turn, text);
  turn.history.add({ role: "assistant", content: text });
  return { text };
}

/** Puts a line such as "Formatting deploy.sh (3 of 12)" in the front end's status. `index` counts from 0. */
export function showProgress(
  { emit }: Pick<Turn, "emit">,
  verb: string,
  name: string,
  index: number,
  total: number,
): void {
  const count = total > 1 ? ` (${index + 1} of ${total})` : "";
  emit({ type: "progress", phase: "scripts", message: `${verb} ${printable(name)}${count}` });
}
