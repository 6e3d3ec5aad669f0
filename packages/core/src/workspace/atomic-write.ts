import { renameSync, rmSync, writeFileSync } from "node:fs";

interface AtomicWriteOptions {
  /** Makes the content outlast a power cut. */
  flush?: boolean;
  /** Where it is written first. A writer that holds a lock can use a fixed name, so that a crash leaves no litter. */
  draft?: string;
}

/**
 * Writes one of our own files, private to the user, so that a reader finds the old content or the new and never a part.
 * A user's file needs `replaceFile`, which keeps its attributes.
 */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { flush = false, draft = `${path}.${process.pid}.tmp` }: AtomicWriteOptions = {},
): void {
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { mode: 0o600, flag: "wx", flush });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
