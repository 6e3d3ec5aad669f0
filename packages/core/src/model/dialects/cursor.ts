/** A parser that pauses whenever it needs text that has not come yet, so chunking cannot change its result. */
export type Parser<Result> = Generator<void, Result, void>;

/** A position in text that is still arriving. */
export class Cursor {
  text = "";
  position = 0;
  ended = false;

  /** The next character, or "" at the end. */
  *peek(): Parser<string> {
    while (this.position >= this.text.length && !this.ended) yield;
    return this.text[this.position] ?? "";
  }

  *sees(literal: string): Parser<boolean> {
    for (;;) {
      const ahead = this.text.slice(this.position, this.position + literal.length);
      if (ahead === literal) return true;
      if (this.ended || !literal.startsWith(ahead)) return false;
      yield;
    }
  }

  /** If one of the literals comes next, consumes it and returns it. */
  *take(...literals: string[]): Parser<string | undefined> {
    for (const literal of literals) {
      if (!(yield* this.sees(literal))) continue;
      this.position += literal.length;
      return literal;
    }
    return undefined;
  }

  /**
   * Consumes the characters that match. The limit keeps a model that repeats them forever from being consumed
   * unnoticed.
   */
  *takeWhile(pattern: RegExp, limit = 200): Parser<string> {
    const start = this.position;
    while (this.position - start < limit && pattern.test(yield* this.peek())) this.position++;
    return this.since(start);
  }

  *spaces(): Parser<string> {
    return yield* this.takeWhile(/\s/);
  }

  /**
   * Consumes everything up to and including one of the literals. Returns that literal, or undefined if the text ends
   * first.
   */
  *passTo(literals: readonly string[], onCharacter?: (character: string) => void): Parser<string | undefined> {
    for (let next = yield* this.peek(); next !== ""; next = yield* this.peek()) {
      const found = literals.some((literal) => literal[0] === next) && (yield* this.take(...literals));
      if (found) return found;
      onCharacter?.(next);
      this.position++;
    }
    return undefined;
  }

  /** Runs a parser, and goes back if it finds nothing. */
  *attempt<Result>(reading: Parser<Result | undefined>): Parser<Result | undefined> {
    const start = this.position;
    const result = yield* reading;
    if (result === undefined) this.position = start;
    return result;
  }

  /** Makes the current position the start of the text. */
  dropPassed(): void {
    this.text = this.text.slice(this.position);
    this.position = 0;
  }

  since(start: number): string {
    return this.text.slice(start, this.position);
  }
}

/** Feeds a parser its text piece by piece. */
export class Feed {
  readonly #cursor = new Cursor();
  readonly #reading: Parser<void>;

  constructor(parser: (cursor: Cursor) => Parser<void>) {
    this.#reading = parser(this.#cursor);
  }

  push(text: string): void {
    this.#cursor.text += text;
    this.#reading.next();
  }

  end(): void {
    this.#cursor.ended = true;
    this.#reading.next();
  }
}
