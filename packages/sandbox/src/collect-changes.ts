import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { toByteString } from "@gaia/core";
import { ContentHashes } from "./content-hashes.ts";
import { describeChange, type FileChange } from "./file-change.ts";
import { FileServer } from "./file-server.ts";
import type { Overlay } from "./overlay.ts";
import { differences, names } from "./overlay-changes.ts";

const MAX_CHANGES = 500;
/** Counting stops here, so that `rm -rf` in a home folder is answered quickly. */
const MAX_COUNTED = 20_000;
const MAX_TOTAL_DIFF_CHARACTERS = 256 * 1024;

/** Lists what the overlays' upper layers would change in the real folders. Nothing may still be writing to them. */
export async function collectChanges(
  bwrap: string,
  root: string,
  overlays: readonly Overlay[],
  signal?: AbortSignal,
): Promise<{ changes: FileChange[]; omittedChanges: number }> {
  const changes: FileChange[] = [];
  const hashes = new ContentHashes();
  let count = 0;
  let room = MAX_TOTAL_DIFF_CHARACTERS;
  for (const { path: lower, upper, work } of overlays) {
    // Node cannot read the attribute that marks a replaced folder, so the overlay is mounted again and listed.
    const view = join(work, "view");
    mkdirSync(view);
    const mount = ["--overlay-src", lower, "--overlay-src", upper, "--ro-overlay", view];
    const prefix = [bwrap, "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", ...mount];
    let merged: FileServer | undefined;
    const inView = (path: string): string => toByteString(view) + path.slice(Buffer.byteLength(lower));
    try {
      // The top folder cannot have been replaced, so most commands need no second mount.
      const mergedNames = (path: string): Promise<string[]> => {
        if (path === toByteString(lower)) return names(path);
        merged ??= new FileServer(prefix);
        return merged.call("rawNames", inView(path));
      };
      for await (const difference of differences({ lower, upper, mergedNames })) {
        signal?.throwIfAborted();
        if (count === MAX_COUNTED) break;
        if (++count > MAX_CHANGES) continue;
        const change = await describeChange(relative(root, difference.path) || ".", difference, room);
        room -= change.diff.length;
        changes.push({ ...change, ...(await hashes.of(difference)) });
      }
    } finally {
      await merged?.stop();
    }
  }
  return { changes, omittedChanges: count - changes.length };
}
