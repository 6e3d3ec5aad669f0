/** A parser that pauses whenever it needs text that has not come yet, so chunking cannot change its result. */
export type Reading<Result> = Generator<void, Result, void>;

/** A position in text that is still arriving. */
export class Cursor {
  text = "";
  position = 0;
  ended = false;

  /** The next character, or "" at the end. */
  *peek(): Reading<string> {
    while (this.position >= this.text.length && !this.ended) yield;
    return this.text[this.position] ?? "";
  }

  *sees(literal: string): Reading<boolean> {
    for (;;) {
      const ahead = this.text.slice(this.position, this.position + literal.length);
      if (ahead === literal) return true;
      if (this.ended || !literal.startsWith(ahead)) return false;
      yield;
    }
  }

  /** Passes the first of the literals that comes next, and gives it. */
  *take(...literals: string[]): Reading<string | undefined> {
    for (const literal of literals) {
      if (!(yield* this.sees(literal))) continue;
      this.position += literal.length;
      return literal;
    }
    return undefined;
  }

  /** Passes characters that match. The limit keeps a model that is stuck on them from being hidden. */
  *takeWhile(pattern: RegExp, limit = 200): Reading<string> {
    const start = this.position;
    while (this.position - start < limit && pattern.test(yield* this.peek())) this.position++;
    return this.since(start);
  }

  *spaces(): Reading<string> {
    return yield* this.takeWhile(/\s/);
  }

  /** Passes everything up to and including one of the literals. Gives that one, or undefined at the end. */
  *passTo(literals: readonly string[], onCharacter?: (character: string) => void): Reading<string | undefined> {
    for (let next = yield* this.peek(); next !== ""; next = yield* this.peek()) {
      const found = literals.some((literal) => literal[0] === next) && (yield* this.take(...literals));
      if (found) return found;
      onCharacter?.(next);
      this.position++;
    }
    return undefined;
  }

  /** Runs a parser, and goes back if it finds nothing. */
  *attempt<Result>(reading: Reading<Result | undefined>): Reading<Result | undefined> {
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
  readonly #reading: Reading<void>;

  constructor(parser: (cursor: Cursor) => Reading<void>) {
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
