import { type BashAgent, type Config, noteResumed } from "@gaia/bash-agent";
import { allowEarlierInputs } from "./input/saved-inputs.ts";

/** Readies an agent that has just taken up a saved session. */
export async function afterResume(started: { agent: BashAgent; config: Config }): Promise<void> {
  noteResumed(started.agent.conversation);
  await allowEarlierInputs(started);
}
