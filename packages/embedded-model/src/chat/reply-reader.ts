import { CallReader, type ChatRequest, type ModelEvent, type TaggedDialect } from "@gaia/core";

type Part = "start" | "reasoning" | "text" | "call" | "stopped";

/** Sorts a reply into reasoning, text and calls as it arrives, wherever the pieces happen to be cut. */
export class ReplyReader {
  readonly #dialect: TaggedDialect;
  readonly #request: Pick<ChatRequest, "tools" | "stop">;
  readonly #emit: (event: ModelEvent) => void;
  #part: Part = "start";
  /**
   * Text that is held back because it may be the start of a marker, or whitespace before one. In a call, the whole call
   * so far.
   */
  #held = "";
  /** How much of the current part has been reported, or given to the reader of a call. */
  #shown = 0;
  #call: CallReader | undefined;

  constructor(dialect: TaggedDialect, request: Pick<ChatRequest, "tools" | "stop">, emit: (event: ModelEvent) => void) {
    this.#dialect = dialect;
    this.#request = request;
    this.#emit = emit;
  }

  /** Whether a stop string has been met. */
  get stopped(): boolean {
    return this.#part === "stopped";
  }

  /** The call being written, from just after its opening mark. */
  get openCall(): string | undefined {
    return this.#part === "call" ? this.#held : undefined;
  }

  /** Reports text that the reply was started with. No stop string is looked for in it. */
  continueFrom(prefill: string): void {
    this.#enter("text", this.#held.length);
    this.#shown = prefill.length;
    this.#emit({ type: "text", text: prefill });
  }

  push(piece: string): void {
    this.#held += piece;
    let before: Part;
    do {
      before = this.#part;
      if (before === "start") this.#readStart();
      else if (before === "reasoning") this.#readProse(before, new Map([[this.#dialect.thought.close, "text"]]));
      else if (before === "text") this.#readProse(before, this.#marksInText());
      else if (before === "call") this.#readCall();
    } while (this.#part !== before);
  }

  /** Reports what was held back. */
  end(): void {
    // A malformed call can hide its own end until now, and more of the reply after it.
    while (this.#call) {
      this.#reportCall(this.#call, this.#call.end());
      this.push("");
    }
    if (this.#part !== "stopped") this.#show(this.#part === "reasoning" ? "reasoning" : "text", this.#held);
    this.#enter("stopped", this.#held.length);
  }

  #marksInText(): Map<string, Part> {
    const marks = new Map<string, Part>(this.#request.stop?.filter(Boolean).map((stop) => [stop, "stopped"]));
    const { open } = this.#dialect.call;
    return this.#request.tools?.length && open !== "" ? marks.set(open, "call") : marks;
  }

  /**
   * Reasoning is recognised only at the start of a reply. Later on, its marker is just something that the model
   * mentions.
   */
  #readStart(): void {
    const { open } = this.#dialect.thought;
    const text = this.#held.trimStart();
    if (text.startsWith(open)) this.#enter("reasoning", this.#held.indexOf(open) + open.length);
    else if (text.startsWith("{") && this.#dialect.call.open === "" && this.#request.tools?.length)
      this.#enter("call", 0);
    else if (!open.startsWith(text)) this.#enter("text", 0);
  }

  #readProse(type: "text" | "reasoning", marks: Map<string, Part>): void {
    const held = this.#held;
    for (let at = 0; at <= held.length; at++) {
      for (const [mark, next] of marks) {
        if (!held.startsWith(mark, at)) continue;
        this.#show(type, next === "stopped" ? held.slice(0, at) : held.slice(0, at).trimEnd());
        this.#enter(next, at + mark.length);
        return;
      }
      if (at < held.length && ![...marks.keys()].some((mark) => mark.startsWith(held.slice(at)))) continue;
      const sure = held.slice(0, at).trimEnd();
      this.#show(type, sure);
      this.#held = held.slice(sure.length);
      return;
    }
  }

  #readCall(): void {
    this.#call ??= new CallReader(this.#dialect, this.#request.tools ?? []);
    const piece = this.#held.slice(this.#shown);
    this.#shown = this.#held.length;
    this.#reportCall(this.#call, this.#call.push(piece));
  }

  #reportCall({ length }: CallReader, events: ModelEvent[]): void {
    for (const event of events) this.#emit(event);
    if (length === undefined) return;
    this.#call = undefined;
    this.#enter("text", length);
  }

  /** Blank lines at the start of a part only set it off from the one before. */
  #show(type: "text" | "reasoning", content: string): void {
    const text = this.#shown > 0 ? content : content.replace(/^\s*(\n|$)/, "");
    this.#shown += text.length;
    if (text !== "") this.#emit({ type, text });
  }

  #enter(part: Part, consumed: number): void {
    this.#part = part;
    this.#held = this.#held.slice(consumed);
    this.#shown = 0;
  }
}
