import type { AgentEvent, TurnErrorCode } from "@gaia/core";

/** After these failures the last text is whole: it is the draft or command that the failure is about. */
const EXPLAINED: readonly (TurnErrorCode | undefined)[] = ["denied", "check_failed", "tool_failed"];

/** Holds a reply's text back until no retry can void it, for a reader from whom nothing can be taken back. */
export class SettledText {
  #held = "";
  /** Outside a step, text is our own, and always whole. */
  #inStep = false;

  /** The text that this event settles. Of a reply that broke off or was cancelled, there is none. */
  see(event: AgentEvent): string {
    if (event.type === "text") this.#held += event.text;
    if (!["step", "tool_start", "retry", "turn_end"].includes(event.type)) return "";
    const held = this.#held;
    this.#held = "";
    const stopped = event.type === "turn_end" && event.outcome !== "answered" && !EXPLAINED.includes(event.error?.code);
    const voided = event.type === "retry" || (stopped && this.#inStep);
    this.#inStep = event.type === "step" || event.type === "retry";
    return voided ? "" : held;
  }
}
