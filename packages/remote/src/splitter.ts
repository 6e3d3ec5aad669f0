/** Cuts a stream of bytes at a delimiter that may arrive in parts. Bytes are held back only while they could start one. */
export class Splitter {
  readonly #delimiter: Buffer;
  #held: Buffer = Buffer.alloc(0);

  constructor(delimiter: string) {
    this.#delimiter = Buffer.from(delimiter, "latin1");
  }

  /** Yields the bytes in order, each run with whether the delimiter followed it. */
  *push(chunk: Buffer): Iterable<[bytes: Buffer, delimited: boolean]> {
    const delimiter = this.#delimiter;
    let rest = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    for (let at = rest.indexOf(delimiter); at >= 0; at = rest.indexOf(delimiter)) {
      yield [rest.subarray(0, at), true];
      rest = rest.subarray(at + delimiter.length);
    }
    let held = Math.min(delimiter.length - 1, rest.length);
    while (held > 0 && !rest.subarray(-held).equals(delimiter.subarray(0, held))) held--;
    this.#held = rest.subarray(rest.length - held);
    if (rest.length > held) yield [rest.subarray(0, rest.length - held), false];
  }

  /** Gives up the bytes that were held back, once the stream has ended. */
  end(): Buffer {
    const held = this.#held;
    this.#held = Buffer.alloc(0);
    return held;
  }
}
