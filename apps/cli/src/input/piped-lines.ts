import { isUtf8 } from "node:buffer";
import { decoderFor, decodeText, describeError, untilAborted } from "@gaia/core";
import { MAX_MESSAGE_BYTES, tooLong } from "./limit.ts";

const [LF, CR] = [10, 13];

/** Lines from a pipe or file, read only as they are wanted, so that no input can fill the memory. */
export class PipedLines {
  readonly #lines: AsyncIterator<string>;
  /** The next line, if it was put back or an earlier wait for it was aborted. */
  #ahead: Promise<string | undefined> | undefined;

  constructor(input: AsyncIterable<Buffer>) {
    this.#lines = splitLines(input);
  }

  /**
   * Returns the next line, or undefined at the end of input or on abort. After an error, every later call rejects too.
   */
  async next(signal?: AbortSignal): Promise<string | undefined> {
    if (signal?.aborted) return undefined;
    const line = this.#ahead ?? this.#lines.next().then(({ value }) => value);
    this.#ahead = line;
    await (signal ? untilAborted(line, signal) : line).catch((error: unknown) => {
      if (!signal?.aborted) throw error;
    });
    if (signal?.aborted) return undefined;
    this.#ahead = undefined;
    return line;
  }

  putBack(line: string): void {
    this.#ahead = Promise.resolve(line);
  }
}

/** Splits at LF, CRLF or CR. A line over the limit ends the input, since its end may never come. */
async function* splitLines(input: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  let previous: number | undefined;
  const add = (part: Buffer): void => {
    parts.push(part);
    size += part.length;
    if (size > MAX_MESSAGE_BYTES) throw new Error(tooLong("A line of stdin"));
  };
  const take = (): string => {
    const line = Buffer.concat(parts);
    [parts, size] = [[], 0];
    // Lossy decoding would change the line, and `/run` could then act on a different file name.
    if (!isUtf8(line))
      throw new Error("A line of stdin is not valid UTF-8, and was not used. Convert the input with `iconv -t UTF-8`.");
    return decodeText(line);
  };
  for await (const chunk of describingErrors(input)) {
    if (previous === undefined && decoderFor(chunk).encoding !== "utf-8")
      throw new Error("stdin is UTF-16, and lines are read as UTF-8. Pass it through `iconv -f UTF-16 -t UTF-8`.");
    let start = 0;
    for (let at = 0; at < chunk.length; previous = chunk[at++]) {
      if (chunk[at] !== LF && chunk[at] !== CR) continue;
      add(chunk.subarray(start, at));
      start = at + 1;
      if (chunk[at] === CR || previous !== CR) yield take();
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}

async function* describingErrors(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* input;
  } catch (error) {
    throw new Error(`Cannot read stdin: ${describeError(error)}.`);
  }
}
