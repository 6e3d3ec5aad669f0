import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeError } from "./file-errors.ts";
import { hostSystem } from "./host/index.ts";

const WANTED_BYTES = 64 * 1024;

/** A new private folder: in TMPDIR unless that is full, read-only or missing. If all places are full, one without room. */
export function makeTemporaryFolder(): string {
  let firstError: unknown;
  for (const bytes of [WANTED_BYTES, 0]) {
    for (const parent of new Set([tmpdir(), ...hostSystem.spareTemporaryFolders])) {
      try {
        return folderWithRoom(parent, bytes);
      } catch (error) {
        firstError ??= error;
      }
    }
  }
  const message = `no temporary folder can be made in ${tmpdir()} (${describeError(firstError)}) or in any other usual place. Set TMPDIR to one that can be written.`;
  throw new Error(message, { cause: firstError });
}

/** Makes the folder and test-writes to it, because only a write reveals a used-up quota. */
function folderWithRoom(parent: string, bytes: number): string {
  const folder = realpathSync.native(mkdtempSync(join(parent, "gaia-")));
  try {
    writeFileSync(join(folder, "room"), Buffer.alloc(bytes));
    rmSync(join(folder, "room"));
    return folder;
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}
