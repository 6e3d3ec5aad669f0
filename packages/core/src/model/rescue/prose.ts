import { restore } from "./markers.ts";

const SHOWS =
  /\b(for example|for instance|e\.g\.|an example of|show you how|such as)(?!\w)[^.!]*$|\b(example( call)?|looks? like|like (this|so))[\s:.,]*$/i;
const SUPPOSES =
  /\b(you (can|could|would)|would (be|look|send|write|emit)|(format|syntax) is|(this|following) (format|syntax))\b[^.!?]*$/i;
const DOING = /^(now,? )?(check|read|runn|writ|creat|list|search|sav|edit|look|fix|test)ing\b/i;
const INTENDS = /\b(I['’]ll|I will|I(['’]m| am) going to|I (need|have) to|I must|let me|let['’]s)\b/i;
const REMEMBERED = 400;

/** Tracks the prose of a reply so far, to tell a real call from an example of one. */
export class Prose {
  #recent = "";
  #line = "";
  #fence: string | undefined;
  /** How many runs of backticks the line has. */
  #backticks = 0;

  add(text: string): void {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) {
        this.#fence = this.#fenceAfterLine();
        this.#line = "";
        this.#backticks = 0;
      }
      const continuesRun = part.startsWith("`") && index === 0 && this.#recent.endsWith("`");
      this.#backticks += (part.match(/`+/g)?.length ?? 0) - Number(continuesRun);
      if (this.#line.length < REMEMBERED) this.#line += part;
    }
    this.#recent = (this.#recent + text).slice(-REMEMBERED);
  }

  get isEmpty(): boolean {
    return this.#recent.trim() === "";
  }

  /** Whether the next text, after `gap`, lies in a code fence, a code span or a block quote. */
  quotes(gap: string): boolean {
    if (gap.includes("\n")) return this.#fenceAfterLine() !== undefined;
    // Gemma puts no line break between a closing fence and its call.
    if (this.#fence !== undefined) return this.#fenceAfterLine() !== undefined;
    return /^\s*>/.test(this.#line) || this.#backticks % 2 === 1;
  }

  /** The last sentence. */
  get leadIn(): string {
    return this.#recent.split(/\n\s*|(?<=[.!?])(?<!e\.g\.)\s+/).findLast(Boolean) ?? "";
  }

  /** Whether the model has just said that it is about to act. */
  get announcesAction(): boolean {
    return INTENDS.test(this.leadIn) && !this.announcesExample;
  }

  /** Whether a sentence is under way that is not about what the model is doing. */
  get isDescribing(): boolean {
    return /[\w,]$/.test(this.leadIn) && !this.announcesAction && !DOING.test(this.leadIn);
  }

  get announcesExample(): boolean {
    const { leadIn } = this;
    // Only text from a message has neutralised markers, so the model is quoting one.
    const quotesMessage = leadIn.endsWith(">") && restore(leadIn) !== leadIn;
    return quotesMessage || SHOWS.test(leadIn) || (SUPPOSES.test(leadIn) && !INTENDS.test(leadIn));
  }

  #fenceAfterLine(): string | undefined {
    const [, marks, info] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(this.#line) ?? [];
    if (marks === undefined) return this.#fence;
    if (this.#fence === undefined) return marks;
    return marks.startsWith(this.#fence) && info?.trim() === "" ? undefined : this.#fence;
  }
}
