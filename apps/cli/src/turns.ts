import type { AgentEvent, MessageEntry, TurnEnd } from "@gaia/core";

/** Hands each event of a turn to `see`, and returns the closing one. */
export async function followTurn(
  events: AsyncIterable<AgentEvent>,
  see: (event: AgentEvent) => void,
): Promise<TurnEnd> {
  let end: TurnEnd | undefined;
  for await (const event of events) {
    see(event);
    if (event.type === "turn_end") end = event;
  }
  if (!end) throw new Error("The turn stopped without saying how it ended.");
  return end;
}

/** The model's answer in a turn. Undefined for a turn without steps, such as a command that the user ran. */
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
