/**
 * The content or the reasoning of a stream. What has been sent cannot be taken back, so a reply that is asked for
 * again is compared with it, and only what goes beyond it is sent.
 */
export class StreamedText {
  /** What the client has of the reply that is under way. */
  #reply = "";
  /** How much of that the latest try has said so far. */
  #matched = 0;
  /** The last characters sent, of any reply. */
  #ending = "";

  get reply(): string {
    return this.#reply;
  }

  /** Whether the client has text that the latest try has not come to. */
  get isAhead(): boolean {
    return this.#reply.slice(this.#matched).trim() !== "";
  }

  /** Whether the latest try has said anything. */
  get hasBegun(): boolean {
    return this.#matched > 0;
  }

  /** The part of `text` that the client lacks. Undefined if it contradicts what the client has. */
  add(text: string): string | undefined {
    const sent = this.#reply.slice(this.#matched, this.#matched + text.length);
    if (!text.startsWith(sent)) return undefined;
    const fresh = text.slice(sent.length);
    const piece = (this.#reply === "" && fresh !== "" ? this.#gap() : "") + fresh;
    this.#reply += fresh;
    this.#matched += text.length;
    this.#ending = (this.#ending + piece).slice(-2);
    return piece;
  }

  /** The reply starts over. Mere white space is not worth holding it to. */
  restart(): void {
    if (this.#reply.trim() === "") this.#reply = "";
    this.#matched = 0;
  }

  /** What follows is a paragraph of its own. */
  endReply(): void {
    [this.#reply, this.#matched] = ["", 0];
  }

  /** Gives up comparing: what the latest try has said, with `text`, becomes a new paragraph, and is returned. */
  setApart(text: string): string {
    const said = this.#reply.slice(0, this.#matched) + text;
    this.endReply();
    return this.add(said) ?? "";
  }

  #gap(): string {
    if (this.#ending === "" || this.#ending === "\n\n") return "";
    return this.#ending.endsWith("\n") ? "\n" : "\n\n";
  }
}
