import { createHash } from "node:crypto";
import type { FileVersion, Inspection, ToolContext } from "@gaia/core";
import type { CountedVersion } from "./read-record.ts";
import { asUtf8 } from "./text/utf8-stream.ts";

/** The largest file that is held in memory, to be edited or shown in a diff. */
export const MAX_HELD_BYTES: number = 16 * 1024 * 1024;

/** A file at one moment. */
export interface FileSnapshot extends CountedVersion {
  /** All of it, or just its start if `size` is more than `MAX_HELD_BYTES`. */
  bytes: Buffer;
}

/** Hashes a file in bounded memory, reading it unless the inspection holds it. Undefined if there is none. */
export async function takeSnapshot(
  { workspace, signal }: ToolContext,
  found: Inspection,
): Promise<FileSnapshot | undefined> {
  if (!found.stat) return undefined;
  const hash = createHash("sha256");
  const chunks: Uint8Array[] = [];
  let size = 0;
  async function* held(): AsyncGenerator<Uint8Array> {
    for await (const chunk of found.bytes ? [found.bytes] : workspace.read(found.realPath)) {
      signal.throwIfAborted();
      hash.update(chunk);
      if (size < MAX_HELD_BYTES) chunks.push(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  let [breaks, unfinished] = [0, false];
  for await (const chunk of asUtf8(held())) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) breaks++;
    unfinished = chunk.at(-1) !== 10;
  }
  const bytes = Buffer.concat(size > MAX_HELD_BYTES ? chunks.slice(0, 1) : chunks);
  return { hash: hash.digest("hex"), size, lines: breaks + Number(unfinished), bytes };
}

export function versionOf(bytes: Uint8Array): FileVersion {
  return { hash: createHash("sha256").update(bytes).digest("hex"), size: bytes.length };
}

/** The `content_hash` of results. */
export function shortHash({ hash }: FileVersion): string {
  return hash.slice(0, 12);
}
