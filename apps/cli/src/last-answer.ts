import type { MessageEntry, TurnEnd } from "@gaia/core";

/** The answer that a turn gave the user. The output of their own command, which takes no step, is none. */
export function answerOf({ answer, steps }: TurnEnd): string | undefined {
  return steps > 0 && answer.trim() !== "" ? answer : undefined;
}

/** The last answer in a saved conversation. */
export function lastAnswerIn(entries: readonly MessageEntry[]): string | undefined {
  return entries.findLast(
    ({ message }) =>
      message.role === "assistant" &&
      !message.toolCalls?.length &&
      message.content.trim() !== "" &&
      !message.content.endsWith("[Cancelled by the user.]"),
  )?.message.content;
}
