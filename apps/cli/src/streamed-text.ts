import type { AgentEvent } from "@gaia/core";

export const STREAM_RETRACTED =
  "Text was streamed that the model then took back, so the output is not the answer. Without GAIA_STREAMING, only the answer is written.";

/**
 * Passes a turn's text on as it comes, to output that cannot be erased, such as a pipe. After a retry it carries on
 * if the new reply begins as the old one did. If not, it sends no more, and the turn must be reported as failed.
 */
export class StreamedText {
  /** Whether the reader has text that was taken back. */
  retracted = false;
  readonly #isReady: (reply: string) => boolean;
  #reply = "";
  /** The text already sent, of this reply or of the replies that it replaces. */
  #sent = "";
  /** Whether `#sent` only announced a tool call. If the retry then makes the call, that text was not wrong. */
  #announced = false;

  /** `isReady` can hold back the start of a reply. */
  constructor(isReady: (reply: string) => boolean = () => true) {
    this.#isReady = isReady;
  }

  /** Whether the reader has any of the last reply. */
  get flowing(): boolean {
    return this.#sent !== "";
  }

  /** The text to send for this event. */
  see(event: AgentEvent): string {
    if (this.retracted) return "";
    switch (event.type) {
      case "text":
        this.#reply += event.text;
        return this.#unsent();
      case "retry":
        this.#announced ||= this.#reply === this.#sent && event.reason.includes("announced a step");
        this.#reply = "";
        return "";
      case "step":
        return this.#reply === "" ? "" : this.#settle(false);
      case "tool_start":
        return this.#settle(true);
      case "turn_end":
        this.retracted = event.outcome === "answered" && !this.#reply.startsWith(this.#sent);
        return "";
      default:
        return "";
    }
  }

  #unsent(): string {
    if (!this.#reply.startsWith(this.#sent) || !(this.flowing || this.#isReady(this.#reply))) return "";
    const text = this.#reply.slice(this.#sent.length);
    if (text !== "") [this.#sent, this.#announced] = [this.#reply, false];
    return text;
  }

  #settle(byCall: boolean): string {
    const replaced = !this.#reply.startsWith(this.#sent);
    this.retracted = replaced && !(byCall && this.#announced);
    [this.#reply, this.#sent, this.#announced] = ["", "", false];
    return "";
  }
}
