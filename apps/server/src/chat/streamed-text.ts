/**
 * The content or the reasoning of a stream. What has been sent cannot be taken back, so a reply that is asked for
 * again is compared with it, and only what goes beyond it is sent.
 */
export class StreamedText {
  /** The part of the current reply that has been sent. */
  #reply = "";
  /** How many characters of it the current attempt has produced. */
  #matched = 0;
  /** The last characters sent, of any reply. */
  #ending = "";

  get reply(): string {
    return this.#reply;
  }

  /** Whether text was sent that the current attempt has not repeated yet. */
  get hasUnmatched(): boolean {
    return this.#reply.slice(this.#matched).trim() !== "";
  }

  /** Whether the current attempt has produced any text. */
  get hasBegun(): boolean {
    return this.#matched > 0;
  }

  /** Returns the part of `text` that has yet to be sent, or undefined if it contradicts what was sent. */
  add(text: string): string | undefined {
    const sent = this.#reply.slice(this.#matched, this.#matched + text.length);
    if (!text.startsWith(sent)) return undefined;
    const fresh = text.slice(sent.length);
    const piece = (this.#reply === "" && fresh !== "" ? this.#separator() : "") + fresh;
    this.#reply += fresh;
    this.#matched += text.length;
    this.#ending = (this.#ending + piece).slice(-2);
    return piece;
  }

  /** Starts another attempt at the reply. If only white space was sent, the attempt need not repeat it. */
  restart(): void {
    if (this.#reply.trim() === "") this.#reply = "";
    this.#matched = 0;
  }

  /** What follows is a paragraph of its own. */
  endReply(): void {
    [this.#reply, this.#matched] = ["", 0];
  }

  /** Stops comparing, and returns the current attempt's text so far, followed by `text`, as a new paragraph. */
  startParagraph(text: string): string {
    const said = this.#reply.slice(0, this.#matched) + text;
    this.endReply();
    return this.add(said) ?? "";
  }

  #separator(): string {
    if (this.#ending === "" || this.#ending === "\n\n") return "";
    return this.#ending.endsWith("\n") ? "\n" : "\n\n";
  }
}
