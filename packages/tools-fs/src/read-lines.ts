import { createHash } from "node:crypto";
import { looksBinary, MAX_OUTPUT_BYTES, type ToolContext } from "@gaia/core";
import type { CountedVersion } from "./read-record.ts";
import { type Format, formatOf } from "./text/text-file.ts";
import { asUtf8, utf8Decoder } from "./text/utf8-stream.ts";

/** A larger file is read only as far as the wanted lines: hashing all of it would take seconds on every call. */
const MAX_HASHED_BYTES = 512 * 1024 * 1024;

/** Some lines of a file. */
export interface Excerpt extends Format {
  /** With every line end, and no byte order mark. Empty for binary data. */
  text: string;
  /** Whether the wanted lines go on past `text`, which may then end in the middle of one. */
  cut: boolean;
  binary: boolean;
  /** False if `text` stands for bytes that are not UTF-8. */
  valid: boolean;
  size: number;
  /** Undefined for a file that was not read to its end. */
  whole: CountedVersion | undefined;
}

/** Reads up to 32 KiB of the lines from `first` to `last`, and hashes and counts the rest, in bounded memory. */
export async function readLines(context: ToolContext, path: string, first: number, last: number): Promise<Excerpt> {
  // Asked in the same round trip as the first read, which fails wherever this does.
  const stat = context.workspace.stat(path).catch(() => undefined);
  let statedSize = 0;
  const hash = createHash("sha256");
  let size = 0;
  let binary = false;
  let format: Format = { encoding: "UTF-8", hasBom: false };
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of context.workspace.read(path)) {
      context.signal.throwIfAborted();
      if (size === 0) [binary, format, statedSize] = [looksBinary(chunk), formatOf(chunk), (await stat)?.size ?? 0];
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }

  // One byte past the cap shows that there is more.
  const kept = Buffer.alloc(MAX_OUTPUT_BYTES + 1);
  let keptBytes = 0;
  let line = 1;
  let unfinished = false;
  let stopped = false;
  for await (const chunk of asUtf8(hashed())) {
    for (let at = 0; at < chunk.length; ) {
      const end = chunk.indexOf(10, at) + 1 || chunk.length;
      if (line >= first && line <= last && keptBytes < kept.length) keptBytes += chunk.copy(kept, keptBytes, at, end);
      unfinished = chunk[end - 1] !== 10;
      if (!unfinished) line++;
      at = end;
    }
    stopped = Math.max(statedSize, size) > MAX_HASHED_BYTES && (binary || line > last || keptBytes === kept.length);
    if (stopped) break;
  }

  const cut = keptBytes === kept.length;
  const bytes = kept.subarray(0, binary ? 0 : Math.min(keptBytes, MAX_OUTPUT_BYTES));
  const text = utf8Decoder().decode(bytes, { stream: cut });
  const again = Buffer.from(text);
  return {
    ...format,
    text,
    cut,
    binary,
    valid: again.equals(bytes.subarray(0, again.length)),
    size: Math.max(statedSize, size),
    whole: stopped ? undefined : { hash: hash.digest("hex"), size, lines: unfinished ? line : line - 1 },
  };
}
