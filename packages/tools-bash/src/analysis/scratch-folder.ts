import { randomUUID } from "node:crypto";
import type { Workspace } from "@gaia/core";
import { join } from "@gaia/core/path";
import { runSystem } from "../shell/run-system.ts";

/** Lends a path in the scratch folder, which the first write creates, and removes it afterwards. */
export async function withScratchFolder<Value>(
  workspace: Workspace,
  use: (folder: string) => Promise<Value>,
): Promise<Value> {
  const scratch = await workspace.scratch();
  const folder = join(scratch, randomUUID().slice(0, 8));
  try {
    return await use(folder);
  } finally {
    // Tests leave read-only folders behind. What stays all the same goes when the workspace closes.
    const remove = 'rm -rf "$0" 2>/dev/null || { chmod -R u+rwx "$0"; rm -rf "$0"; }';
    await runSystem(workspace, ["sh", "-c", remove, folder], { cwd: scratch, timeoutMs: 30_000 }).catch(
      () => undefined,
    );
  }
}
