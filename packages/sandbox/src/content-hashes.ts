import { createHash } from "node:crypto";
import type { FileChange } from "./file-change.ts";
import { type Difference, type FileVersion, readPart } from "./overlay-changes.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const MAX_TOTAL_BYTES = 512 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

/** Hashes the files of one list of changes, within a limit on how much is read. */
export class ContentHashes {
  #room = MAX_TOTAL_BYTES;

  async of(difference: Difference): Promise<Pick<FileChange, "before" | "after">> {
    const before = await this.#hash(difference.before);
    const after = difference.sameBytes ? before : await this.#hash(difference.after);
    return { ...(before && { before }), ...(after && { after }) };
  }

  async #hash(file: FileVersion | undefined): Promise<string | undefined> {
    if (file?.kind !== "file" || file.size > Math.min(MAX_FILE_BYTES, this.#room)) return undefined;
    this.#room -= file.size;
    const hash = createHash("sha256");
    for (let position = 0; position < file.size; position += CHUNK_BYTES) {
      const part = await readPart(file, position, CHUNK_BYTES);
      if (part === undefined) return undefined;
      hash.update(part);
    }
    return hash.digest("hex");
  }
}
