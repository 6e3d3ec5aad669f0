import type { AgentEvent } from "@gaia/core";
import { ApiError, NO_RETRY } from "../errors.ts";
import { StreamedText } from "./streamed-text.ts";

export type Delta = { content: string } | { reasoning_content: string };

/** What all streams of one server learn about its model. */
export interface ModelQuirks {
  /** Its last reply began with thinking that had a closing `</think>` but no opening tag. */
  omitsThinkTag: boolean;
}

/**
 * Converts a turn's events to a stream's deltas. When the agent retries a reply, the text that was already sent is not
 * sent again. If the retry contradicts that text, this throws `answer_withdrawn`.
 */
export class Deltas {
  readonly #content = new StreamedText();
  readonly #reasoning = new StreamedText();
  readonly #quirks: ModelQuirks;
  readonly #wasKept: (text: string) => boolean;
  /** Why the text that was sent is no longer valid. It is valid again if the retry repeats it. */
  #withdrawnBecause: string | undefined;
  /** The next step is another try at the same reply. */
  #retrying = false;
  #reasoningDiffers = false;
  #thoughtsClosed = false;
  /** Text that a later `</think>` may show to be thinking. */
  #heldBack = "";

  /** `wasKept` says whether a text is a whole reply that the conversation has kept. */
  constructor(quirks: ModelQuirks, wasKept: (text: string) => boolean) {
    this.#quirks = quirks;
    this.#wasKept = wasKept;
  }

  *from(event: AgentEvent): Generator<Delta> {
    if (event.type === "text" || event.type === "reasoning" || event.type === "draft") this.#retrying = false;
    if (event.type === "text") yield* this.#text(event.text);
    else if (event.type === "reasoning") yield* this.#sendReasoning(event.text);
    else if (event.type === "retry") this.#retry(event.reason, event.sameReply === true);
    else if (event.type === "step" && this.#retrying) this.#retrying = false;
    else if (event.type === "step") {
      yield* this.#endAttempt();
      // A reply that was kept is still compared with the next text, so that "Done." is not sent twice.
      if (!this.#content.hasUnmatched) this.#content.endReply();
      this.#reasoning.endReply();
      [this.#reasoningDiffers, this.#thoughtsClosed] = [false, false];
    } else if (event.type === "tool_start" || event.type === "turn_end") {
      this.#retrying = false;
      yield* this.#endAttempt();
    }
  }

  /** A last paragraph of the server's own, such as the list of denied calls. */
  footer(text: string): Delta {
    this.#content.endReply();
    return { content: this.#content.startParagraph(text) };
  }

  *#text(text: string): Generator<Delta> {
    if (this.#quirks.omitsThinkTag && !this.#thoughtsClosed && this.#content.reply === "") {
      this.#heldBack += text;
      return;
    }
    const said = this.#heldBack + text;
    this.#heldBack = "";
    yield* this.#sendContent(said);
  }

  *#sendContent(text: string): Generator<Delta> {
    let content = this.#content.add(text);
    if (content === undefined) {
      this.#failIfWithdrawn();
      content = this.#content.startParagraph(text);
    }
    if (content !== "") yield { content };
  }

  /** Thinking that differs in a retry is dropped, since it is no reason to fail the stream. */
  *#sendReasoning(text: string): Generator<Delta> {
    const fresh = this.#reasoningDiffers ? undefined : this.#reasoning.add(text);
    this.#reasoningDiffers = fresh === undefined;
    if (fresh) yield { reasoning_content: fresh };
  }

  #retry(reason: string, sameReply: boolean): void {
    const { reply, hasUnmatched } = this.#content;
    // A complete reply, such as "Let me fix it:", stays as text between calls, unless it holds a rejected script.
    const isKept = this.#wasKept(reply) && !/^\s*#!/m.test(reply);
    this.#withdrawnBecause = isKept ? undefined : reason;
    this.#content.restart();
    this.#heldBack = "";
    this.#thoughtsClosed = sameReply;
    this.#retrying = !sameReply;
    if (sameReply) this.#quirks.omitsThinkTag = true;
    else if (isKept && reply !== "" && !hasUnmatched) this.#reasoning.endReply();
    else this.#reasoning.restart();
    this.#reasoningDiffers &&= sameReply;
  }

  /** Called when the current attempt has no more text. Sends what was held back. */
  *#endAttempt(): Generator<Delta> {
    const held = this.#heldBack;
    this.#heldBack = "";
    if (held !== "") {
      this.#quirks.omitsThinkTag = false;
      yield* this.#sendContent(held);
    }
    if (!this.#content.hasUnmatched) return;
    this.#failIfWithdrawn();
    if (this.#content.hasBegun) yield { content: this.#content.startParagraph("") };
  }

  #failIfWithdrawn(): void {
    if (this.#withdrawnBecause === undefined) return;
    const cause = this.#withdrawnBecause.replace(/\.$/, "");
    const message = `The text of this stream is not the answer: discard it. ${cause}. Ask again; without stream, only the final answer is sent.`;
    throw new ApiError(502, "answer_withdrawn", message, NO_RETRY);
  }
}
