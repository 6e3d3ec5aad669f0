import { createHash } from "node:crypto";
import { errorCode, fileError } from "./file-errors.ts";
import type { Files, Inspection, WriteOptions } from "./files.ts";
import { readBytes } from "./lookups.ts";

type PlainFiles = Pick<Files, "stat" | "realPath" | "read">;

/** `Files.inspect`, for where a call costs no round trip. */
export async function inspectFile(files: PlainFiles, path: string, maxBytes: number): Promise<Inspection> {
  const realPath = await files.realPath(path);
  const stat = await files.stat(realPath);
  if (stat?.kind !== "file" || stat.size > maxBytes) return { realPath, stat };
  const read = await readBytes(files, realPath, maxBytes).catch((error: unknown) => {
    if (errorCode(error) !== "EACCES") throw error;
  });
  return { realPath, stat, ...(read?.whole && { bytes: read.bytes }) };
}

/** Rejects with `ECHANGED` unless a file is as a write expects it. */
export async function checkExpected(files: PlainFiles, path: string, options: WriteOptions): Promise<void> {
  const { expect, expectPath } = options;
  if (expectPath !== undefined && (await files.realPath(path)) !== expectPath) throw fileError("ECHANGED", path);
  if (expect === undefined) return;
  let found: string | null = null;
  if (await files.stat(path)) {
    const hash = createHash("sha256");
    for await (const chunk of files.read(path)) hash.update(chunk);
    found = hash.digest("hex");
  }
  if (found !== expect) throw fileError("ECHANGED", path);
}
