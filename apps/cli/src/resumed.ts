import type { BashAgent, Config } from "@gaia/bash-agent";
import type { Message } from "@gaia/core";
import { allowEarlierInputs } from "./input/saved-inputs.ts";

const SHELL_GONE = "[The session was resumed: shell variables, functions and jobs from before may be gone.]";

/** Readies an agent that has just taken up a saved session. */
export async function afterResume(started: { agent: BashAgent; config: Config }): Promise<void> {
  const { conversation } = started.agent;
  const last = conversation.entries.findLast(({ message }) => message.content === SHELL_GONE || usedShell(message));
  // A model that trusts an earlier `dir=build` would go on to remove "$dir"/*.
  if (last && usedShell(last.message)) conversation.note(SHELL_GONE);
  await allowEarlierInputs(started);
}

/** Whether a message reports a command of the model's, or one of the user's own. */
function usedShell(message: Message): boolean {
  if (message.role === "tool") return message.name === "bash_execute";
  return message.role === "user" && message.content.startsWith("[For your information, I ran ");
}
