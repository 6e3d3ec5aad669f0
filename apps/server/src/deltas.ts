import type { AgentEvent } from "@gaia/core";
import { ApiError, NO_RETRY } from "./errors.ts";
import { StreamedText } from "./streamed-text.ts";

export type Delta = { content: string } | { reasoning_content: string };

/** What all streams of one server learn about its model. */
export interface ModelHabits {
  /** Its last reply began with thoughts that only a `</think>` at their end marked as such. */
  thinksUnmarked: boolean;
}

/** Turns a turn's events into the deltas of a stream in which nothing comes twice. Throws where that cannot be had. */
export class Deltas {
  readonly #content = new StreamedText();
  readonly #reasoning = new StreamedText();
  readonly #habits: ModelHabits;
  readonly #wasKept: (text: string) => boolean;
  /** Why the content that the client has is void, unless the next try says the same. */
  #voidBecause: string | undefined;
  /** The next step is another try at the same reply. */
  #retrying = false;
  #reasoningDiffers = false;
  #thoughtsClosed = false;
  /** Text that may yet turn out to be thoughts. */
  #held = "";

  /** `wasKept` says whether a text is a whole reply that the conversation has kept. */
  constructor(habits: ModelHabits, wasKept: (text: string) => boolean) {
    this.#habits = habits;
    this.#wasKept = wasKept;
  }

  *see(event: AgentEvent): Generator<Delta> {
    if (event.type === "text" || event.type === "reasoning" || event.type === "draft") this.#retrying = false;
    if (event.type === "text") yield* this.#text(event.text);
    else if (event.type === "reasoning") yield* this.#think(event.text);
    else if (event.type === "retry") this.#retry(event.reason, event.sameReply === true);
    else if (event.type === "step" && this.#retrying) this.#retrying = false;
    else if (event.type === "step") {
      yield* this.#settle();
      // A reply that stands is still compared with the next text, so that "Done." is not said twice.
      if (!this.#content.isAhead) this.#content.endReply();
      this.#reasoning.endReply();
      [this.#reasoningDiffers, this.#thoughtsClosed] = [false, false];
    } else if (event.type === "tool_start" || event.type === "turn_end") {
      this.#retrying = false;
      yield* this.#settle();
    }
  }

  /** A paragraph of our own, after all else. */
  closing(text: string): Delta {
    this.#content.endReply();
    return { content: this.#content.setApart(text) };
  }

  *#text(text: string): Generator<Delta> {
    if (this.#habits.thinksUnmarked && !this.#thoughtsClosed && this.#content.reply === "") {
      this.#held += text;
      return;
    }
    const said = this.#held + text;
    this.#held = "";
    yield* this.#say(said);
  }

  *#say(text: string): Generator<Delta> {
    let content = this.#content.add(text);
    if (content === undefined) {
      this.#failIfVoid();
      content = this.#content.setApart(text);
    }
    if (content !== "") yield { content };
  }

  /** Thoughts that differ the second time are left out: they are no reason to lose the answer. */
  *#think(text: string): Generator<Delta> {
    const fresh = this.#reasoningDiffers ? undefined : this.#reasoning.add(text);
    this.#reasoningDiffers = fresh === undefined;
    if (fresh) yield { reasoning_content: fresh };
  }

  #retry(reason: string, sameReply: boolean): void {
    const { reply, isAhead } = this.#content;
    // A whole reply, such as "Let me fix it:", stands as what is said between calls, unless it holds a rejected script.
    const stands = this.#wasKept(reply) && !/^\s*#!/m.test(reply);
    this.#voidBecause = stands ? undefined : reason;
    this.#content.restart();
    this.#held = "";
    this.#thoughtsClosed = sameReply;
    this.#retrying = !sameReply;
    if (sameReply) this.#habits.thinksUnmarked = true;
    else if (stands && reply !== "" && !isAhead) this.#reasoning.endReply();
    else this.#reasoning.restart();
    this.#reasoningDiffers &&= sameReply;
  }

  /** The latest try has no more text. */
  *#settle(): Generator<Delta> {
    const held = this.#held;
    this.#held = "";
    if (held !== "") {
      this.#habits.thinksUnmarked = false;
      yield* this.#say(held);
    }
    if (!this.#content.isAhead) return;
    this.#failIfVoid();
    if (this.#content.hasBegun) yield { content: this.#content.setApart("") };
  }

  #failIfVoid(): void {
    if (this.#voidBecause === undefined) return;
    const cause = this.#voidBecause.replace(/\.$/, "");
    const message = `The text of this stream is not the answer: discard it. ${cause}. Ask again; without stream, only the final answer is sent.`;
    throw new ApiError(502, "answer_withdrawn", message, NO_RETRY);
  }
}
