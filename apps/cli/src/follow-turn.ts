import type { AgentEvent, TurnEnd } from "@gaia/core";

/** Hands each event of a turn to `see`, and gives the last. */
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
