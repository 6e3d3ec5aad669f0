import {
  clipMiddle,
  describeError,
  errorCode,
  type FileChange,
  type FileStat,
  type FileVersion,
  isLinkFailure,
  MAX_OUTPUT_BYTES,
  type Scope,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  toolFailure,
  withWriteLock,
} from "@gaia/core";
import { findPlaceholder } from "./edit/placeholder.ts";
import type { Location } from "./locate.ts";
import { ALL_LINES, isKnown, NO_LINES, recordSeen } from "./read-record.ts";
import { type FileSnapshot, MAX_HELD_BYTES, shortHash, takeSnapshot, versionOf } from "./snapshot.ts";
import { changeDiff, firstHunks, type LineChanges, lineChanges } from "./text/change-diff.ts";
import { codeOf, escaped, picturedCode, pictureOf, shownPath } from "./text/display.ts";
import { countLines } from "./text/lines.ts";
import type { Encoded } from "./text/new-bytes.ts";
import type { TextFile } from "./text/text-file.ts";

/** A file that is about to be changed, as it is now. */
export interface Target extends Location {
  real: string;
  stat: FileStat | undefined;
  before: FileSnapshot | undefined;
}

/** What a tool wants to do to its target. */
export interface Change {
  /** "Create", "Edit". */
  verb: string;
  /** The text that is replaced; undefined for a new file, binary data or a file too large to hold. */
  file: TextFile | undefined;
  after: Encoded;
  /** Whether the caller gave all of the new content, and so knows it. */
  whole: boolean;
  /** A new file is made executable. */
  executable?: boolean;
  /** The tool's own part of the result, once the bytes are written. */
  finish(size: number, lines: LineChanges): Promise<Report>;
}

export type Report = Pick<ToolResult, "data" | "text" | "summary">;

/** Makes the plan for a change. It writes only if the file still holds the exact bytes that the diff was made from. */
export function planWrite(context: ToolContext, target: Target, change: Change, scope: Scope): ToolPlan | ToolResult {
  const { state } = context;
  const { path, absolute, real, before } = target;
  const { verb, file, after, whole, finish } = change;
  if ("problem" in after) return toolFailure(`${shownPath(path)} ${after.problem}`, { path });
  const lineCount = countLines(after.text);
  const lines = file ? lineChanges(file.text, after.text) : { removed: before?.lines ?? 0, added: [] };
  const loss = file && unmeantLoss(context, path, file.text, after.text, lines);
  if (loss) return toolFailure(loss, { path });
  let shown: ReturnType<typeof changeDiff> | undefined;
  const diffOnce = (): ReturnType<typeof changeDiff> => {
    shown ??= changeDiff(shownPath(path), before && (file?.text ?? ""), after.text);
    return shown;
  };
  const changes = (limit: number): FileChange[] => [
    {
      path: real,
      change: before ? "changed" : "created",
      ...(!diffOnce().whole && { truncated: true }),
      ...firstHunks(diffOnce().hunks, limit),
    },
  ];

  const run = async (): Promise<ToolResult> => {
    const version = { ...versionOf(after.bytes), lines: lineCount };
    const failure = await writeIfUnchanged(context, target, after.bytes, change.executable).catch((error: unknown) => {
      context.signal.throwIfAborted();
      // Whether the file was written is then unknown, and the error says so.
      if (isLinkFailure(error)) throw error;
      const left = before ? "The file is unchanged." : "No file was created.";
      return toolFailure(`Cannot write ${shownPath(path)}: ${describeError(error)}. ${left}`, { path });
    });
    if (failure) return failure;
    recordSeen(state, real, version, whole || (before && isKnown(state, real, before)) ? ALL_LINES : NO_LINES);
    const { data, ...told } = await finish(version.size, lines);
    const removed = before && { lines_removed: lines.removed };
    return {
      ok: true,
      data: { success: true, path, content_hash: shortHash(version), ...removed, ...data },
      ...told,
      diff: clipMiddle(diffOnce().diff, MAX_OUTPUT_BYTES),
      changes: changes(MAX_OUTPUT_BYTES),
    };
  };

  return {
    intent: async () => ({
      summary: `${verb} ${shownPath(path)}${real === absolute ? "" : ` (really ${shownPath(real)})`}`,
      diff: diffOnce().diff,
      changes: changes(Number.POSITIVE_INFINITY),
      ...(!diffOnce().whole && { warnings: ["The change is too large to show; the diff has only its start."] }),
      ...(before && !file && { warnings: [unseenLoss(before)] }),
      scopes: [scope],
    }),
    footprint: async () => ({
      paths: [{ path: real }],
      unknown: [],
      otherEffects: [],
      replacedBytes: before?.size ?? 0,
    }),
    writes: { path: real, content: after.bytes },
    run,
  };
}

/** Checks and writes in one round trip. Gives the refusal if the file is no longer as it was planned for. */
function writeIfUnchanged(
  context: ToolContext,
  { path, absolute, real, stat, before }: Target,
  bytes: Uint8Array,
  executable: boolean | undefined,
): Promise<ToolResult | undefined> {
  const { workspace, signal } = context;
  const refusal = async (): Promise<ToolResult | undefined> => {
    const found = await workspace.inspect(absolute, MAX_HELD_BYTES);
    if (found.realPath !== real) {
      return stale(path, "into a link to another file while this change was waiting", before, before);
    }
    const now = await takeSnapshot(context, found);
    return now?.hash === before?.hash ? undefined : stale(path, "while this change was waiting", before, now);
  };
  const write = async (): Promise<ToolResult | undefined> => {
    if (before?.size === bytes.length && versionOf(bytes).hash === before.hash) return refusal();
    try {
      await workspace.write(absolute, bytes, { expect: before?.hash ?? null, expectPath: real, executable });
      return undefined;
    } catch (error) {
      const why = errorCode(error) === "ECHANGED" ? await refusal() : undefined;
      if (why) return why;
      throw error;
    }
  };
  const remote = workspace.target === undefined ? undefined : { id: workspace.id, stat };
  return withWriteLock(real, write, { signal, remote });
}

/**
 * An error if the new text would lose something by accident: through a placeholder, or a control code copied as its
 * picture.
 */
function unmeantLoss(
  { direct }: ToolContext,
  path: string,
  before: string,
  after: string,
  lines: LineChanges,
): string | undefined {
  const placeholder = findPlaceholder(path, lines, direct);
  if (placeholder !== undefined) {
    return (
      `${JSON.stringify(placeholder)} is a placeholder. It would be saved as it stands, and keep none of the lines ` +
      `that it stands for. ${shownPath(path)} is unchanged. Give those lines in full, or use file_edit on only the ` +
      "lines that change. If it is meant as text, reword it."
    );
  }
  const code = direct ? undefined : picturedCode(before, after);
  if (code === undefined) return undefined;
  return (
    `${pictureOf(code)} is only how the control code ${codeOf(code)} in ${shownPath(path)} is shown. Nothing was ` +
    `written. Send it as ${escaped(code)} in the JSON string, or use file_edit on the text around it.`
  );
}

function unseenLoss({ size }: FileSnapshot): string {
  return `Replaces ${size} bytes that the diff does not show: ${size > MAX_HELD_BYTES ? "too many" : "binary data"}.`;
}

/** The error for a file that has changed since the caller saw the version `then`. */
export function stale(path: string, when: string, then?: FileVersion, now?: FileVersion): ToolResult {
  const [hashThen, hashNow] = [then, now].map((version) => (version ? shortHash(version) : null));
  const delta = (now?.size ?? 0) - (then?.size ?? 0);
  return toolFailure(
    `${shownPath(path)} changed ${when}: hash ${hashThen ?? "none (no file)"}, now ${hashNow ?? "none (deleted)"}, ` +
      `size ${delta < 0 ? "" : "+"}${delta} bytes. Nothing was written. ` +
      `Call file_read ${JSON.stringify({ path })}, then make the change again.`,
    { stale: true, path, hash_at_read: hashThen, hash_now: hashNow, size_delta: delta },
  );
}
