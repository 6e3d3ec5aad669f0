import type { AgentEvent, TurnErrorCode } from "@gaia/core";

/** After these failures the last text is still shown, since it is the draft or command that the failure is about. */
const EXPLAINED: readonly (TurnErrorCode | undefined)[] = ["denied", "check_failed", "tool_failed"];

/** Holds a reply's text back until no retry can replace it. It is for output that cannot be erased, such as a pipe. */
export class SettledText {
  #held = "";
  /** Text outside a step comes from the agent and not from the model, so it is always complete. */
  #inStep = false;

  /** The text that this event makes final. A reply that broke off or was cancelled gives none. */
  see(event: AgentEvent): string {
    if (event.type === "text") this.#held += event.text;
    if (!["step", "tool_start", "retry", "turn_end"].includes(event.type)) return "";
    const held = this.#held;
    this.#held = "";
    const stopped = event.type === "turn_end" && event.outcome !== "answered" && !EXPLAINED.includes(event.error?.code);
    const discarded = event.type === "retry" || (stopped && this.#inStep);
    this.#inStep = event.type === "step" || event.type === "retry";
    return discarded ? "" : held;
  }
}
