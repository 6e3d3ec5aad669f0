import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { fenced } from "@gaia/bash-agent";
import {
  decodeText,
  type FileChange,
  fullyVisible,
  type Intent,
  type ToolMiddleware,
  type Workspace,
} from "@gaia/core";
import { applyPatch } from "diff";
import { textContent } from "./markdown.ts";

/** The protocol's diff holds the whole file twice. A larger file's change is shown as text. */
const MAX_DIFFED_BYTES = 512 * 1024;

type Changed = Pick<Intent, "diff" | "changes">;

/** Turns the hunks of a change into the whole old and new text, from which an editor makes its own diff. */
export class Diffs {
  readonly editorPath: (path: string) => string;
  /** The text from before a call, for the changes in its result. */
  readonly #before = new WeakMap<FileChange, string>();

  constructor(editorPath: (path: string) => string) {
    this.editorPath = editorPath;
  }

  readonly middleware: ToolMiddleware = async ({ plan: { writes }, context }, next) => {
    const before = writes && (await readForDiff(context.workspace, writes.path));
    const result = await next();
    const change = result.changes?.find(({ path }) => path === writes?.path);
    if (change && before !== undefined) this.#before.set(change, before);
    return result;
  };

  /** For a change that has yet to be made. */
  async planned(intent: Changed, workspace: Workspace): Promise<ToolCallContent[]> {
    for (const change of intent.changes ?? []) {
      const before = await readForDiff(workspace, change.path);
      if (before !== undefined) this.#before.set(change, before);
    }
    return this.applied(intent);
  }

  /** For a change that has been made. */
  applied({ diff, changes = [] }: Changed): ToolCallContent[] {
    const diffs = changes.map((change) => this.#toEditorDiff(change));
    if (diffs.length > 0 && diffs.every((each) => each !== undefined)) return diffs;
    return diff ? [textContent(fenced(fullyVisible(diff.replaceAll("\r\n", "\n")), "diff"))] : [];
  }

  #toEditorDiff(change: FileChange): ToolCallContent | undefined {
    const before = this.#before.get(change);
    if (before === undefined || change.truncated) return undefined;
    const patch = { oldFileName: "", newFileName: "", oldHeader: "", newHeader: "", hunks: change.hunks };
    const newText = applyPatch(before, patch);
    if (newText === false) return undefined;
    const oldText = change.change === "created" ? null : before;
    return { type: "diff", path: this.editorPath(change.path), oldText, newText };
  }
}

/** Empty for a missing file. Undefined on another machine, as the editor would show the diff for a local file. */
async function readForDiff(workspace: Workspace, path: string): Promise<string | undefined> {
  const found = workspace.target ? undefined : await workspace.inspect(path, MAX_DIFFED_BYTES).catch(() => undefined);
  if (!found) return undefined;
  return found.stat ? found.bytes && decodeText(found.bytes) : "";
}
