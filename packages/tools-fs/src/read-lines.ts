import { createHash } from "node:crypto";
import { type FileVersion, MAX_OUTPUT_BYTES, type ToolContext } from "@gaia/core";
import { characterStart, decodeRuns, isBinary, textOf, utf16Of, withoutUtf16 } from "./text/encoding.ts";

/** A larger file is read only as far as the wanted lines: hashing all of it would take seconds on every call. */
const MAX_HASHED_BYTES = 512 * 1024 * 1024;

/** Some lines of a file. */
export interface Excerpt {
  /** With every line end. Empty for binary data. */
  text: string;
  /** Whether the wanted lines go on past `text`, which may then end in the middle of one. */
  cut: boolean;
  binary: boolean;
  /** Set unless it is UTF-8. */
  encoding: string | undefined;
  size: number;
  /** Undefined for a file that was not read to its end. */
  whole: (FileVersion & { lines: number }) | undefined;
}

/** Reads up to 32 KiB of the lines from `first` to `last`, and hashes and counts the rest, in bounded memory. */
export async function readLines(context: ToolContext, path: string, first: number, last: number): Promise<Excerpt> {
  const statedSize = (await context.workspace.stat(path))?.size ?? 0;
  const hash = createHash("sha256");
  let size = 0;
  let binary = false;
  let utf16: string | undefined;
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of context.workspace.read(path)) {
      context.signal.throwIfAborted();
      if (size === 0) [binary, utf16] = [isBinary(chunk), utf16Of(chunk)];
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }

  // One byte past the cap shows that there is more, and whether the cap falls inside a character.
  const kept = Buffer.alloc(MAX_OUTPUT_BYTES + 1);
  let keptBytes = 0;
  let line = 1;
  let unfinished = false;
  let stopped = false;
  for await (const chunk of withoutUtf16(hashed())) {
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
  const runs = binary ? [] : decodeRuns(kept.subarray(0, cut ? characterStart(kept, MAX_OUTPUT_BYTES) : keptBytes));
  return {
    text: textOf(runs),
    cut,
    binary,
    encoding: utf16 ?? runs.find((run) => run.charset !== "UTF-8")?.charset,
    size: Math.max(statedSize, size),
    whole: stopped ? undefined : { hash: hash.digest("hex"), size, lines: unfinished ? line : line - 1 },
  };
}
