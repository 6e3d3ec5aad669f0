import {
  clipMiddle,
  describeError,
  type FileVersion,
  MAX_OUTPUT_BYTES,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  toolFailure,
  writeScope,
} from "@gaia/core";
import { cannotOpen } from "./paths.ts";
import { MAX_HELD_BYTES, type Snapshot, shortHash, takeSnapshot, versionOf } from "./snapshot.ts";
import { changeDiff } from "./text/change-diff.ts";
import { shownPath } from "./text/display.ts";
import type { Encoded, TextFile } from "./text/text-file.ts";
import { withWriteLock } from "./write-lock.ts";

/** A file that is about to be changed, as it is now. */
export interface Target {
  /** As the caller gave it. */
  path: string;
  real: string;
  before: Snapshot | undefined;
}

/** What a tool wants to do to its target. */
export interface Change {
  /** "Create", "Edit". */
  verb: string;
  /** The text that is replaced; undefined for a new file, binary data or a file too large to hold. */
  file: TextFile | undefined;
  after: Encoded;
  /** The tool's own part of the result, once the bytes are written. */
  finish(size: number): Promise<Pick<ToolResult, "data" | "text" | "summary">>;
}

/** Looks at a file that is to be changed, and refuses one that differs from what the caller last saw. */
export async function openTarget(context: ToolContext, action: string, path: string): Promise<Target | ToolResult> {
  try {
    const real = await context.workspace.realPath(context.state.resolve(path));
    // Taken first, so that a write that lands during the read cannot vouch for it.
    const seen = context.state.seen.get(real);
    const before = await takeSnapshot(context, real);
    if (seen && before && seen.hash !== before.hash) {
      return stale(path, "since it was last read or written (a shell command counts too)", seen, before);
    }
    return { path, real, before };
  } catch (error) {
    return cannotOpen(context, action, path, error);
  }
}

/** Plans a change, which is made only if the file still holds the very bytes that the diff was made from. */
export function planChange(
  context: ToolContext,
  target: Target,
  { verb, file, after, finish }: Change,
): ToolPlan | ToolResult {
  const { workspace, state } = context;
  const { path, real, before } = target;
  if ("character" in after) return cannotEncode(path, after.character, after.charset);
  const absolute = state.resolve(path);
  let shown: ReturnType<typeof changeDiff> | undefined;
  const diffOnce = (): ReturnType<typeof changeDiff> => {
    shown ??= changeDiff(shownPath(path), before && (file?.text ?? ""), after.text);
    return shown;
  };

  const write = async (): Promise<ToolResult> => {
    const version = versionOf(after.bytes);
    try {
      const now = await takeSnapshot(context, real);
      if (now?.hash !== before?.hash) return stale(path, "while this change was waiting", before, now);
      if ((await workspace.realPath(absolute)) !== real) {
        return stale(path, "into a link to another file while this change was waiting", before, now);
      }
      if (version.hash !== before?.hash) await workspace.write(real, after.bytes);
    } catch (error) {
      context.signal.throwIfAborted();
      const left = before ? "The file is unchanged." : "No file was created.";
      return toolFailure(`Cannot write ${shownPath(path)}: ${describeError(error)}. ${left}`, { path });
    }
    state.seen.set(real, version);
    const { data, ...told } = await finish(version.size);
    return {
      ok: true,
      data: { success: true, path, content_hash: shortHash(version), ...data },
      ...told,
      diff: clipMiddle(diffOnce().diff, MAX_OUTPUT_BYTES),
      changed: [real],
    };
  };

  return {
    intent: async () => ({
      summary: `${verb} ${shownPath(path)}${real === absolute ? "" : ` (really ${shownPath(real)})`}`,
      diff: diffOnce().diff,
      ...(!diffOnce().whole && { warnings: ["The change is too large to show; the diff has only its start."] }),
      ...(before && !file && { warnings: [unseenLoss(before)] }),
      // Widest first: whoever always allows one edit means the project's files, and would be asked again for each.
      scopes: [(await writeScope(workspace, real)).toReversed()],
    }),
    // Rival writes start from the same content, so its hash also locks the other names of a hard-linked file.
    run: () => withWriteLock(before?.hash ?? real, write),
  };
}

function unseenLoss({ size }: Snapshot): string {
  return `Replaces ${size} bytes that the diff does not show: ${size > MAX_HELD_BYTES ? "too many" : "binary data"}.`;
}

function stale(path: string, when: string, then?: FileVersion, now?: FileVersion): ToolResult {
  const [hashThen, hashNow] = [then, now].map((version) => (version ? shortHash(version) : null));
  const delta = (now?.size ?? 0) - (then?.size ?? 0);
  return toolFailure(
    `${shownPath(path)} changed ${when}: hash ${hashThen ?? "none (no file)"}, now ${hashNow ?? "none (deleted)"}, ` +
      `size ${delta < 0 ? "" : "+"}${delta} bytes. Nothing was written. ` +
      `Call file_read ${JSON.stringify({ path })}, then make the change again.`,
    { stale: true, path, hash_at_read: hashThen, hash_now: hashNow, size_delta: delta },
  );
}

function cannotEncode(path: string, character: string, charset: string): ToolResult {
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  const problem = character.isWellFormed()
    ? `is saved as ${charset}, which cannot hold ${character} (${code}). Nothing was written. ` +
      "Leave that character out, or first convert the file with iconv."
    : `cannot hold ${code}, which is half of a character. Nothing was written. Send the whole character.`;
  return toolFailure(`${shownPath(path)} ${problem}`, { path });
}
