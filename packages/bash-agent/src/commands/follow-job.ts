import type { AgentEvent } from "@gaia/core";
import { type CommandContext, type Outcome, outcomeOf } from "./command.ts";

/**
 * Shows a turn's events. Its outcome is a failure if the last tool call failed, such as a command that exited with 1.
 */
export async function followJob(events: AsyncIterable<AgentEvent>, { frontend }: CommandContext): Promise<Outcome> {
  let lastCallWorked = true;
  async function* watched(): AsyncIterable<AgentEvent> {
    for await (const event of events) {
      if (event.type === "tool_end") {
        const { ok, data } = event.result;
        lastCallWorked = ok && data.success !== false && !data.exit_code;
      }
      yield event;
    }
  }
  const outcome = outcomeOf(await frontend.follow(watched()));
  return outcome === "ok" && !lastCallWorked ? "failed" : outcome;
}
