import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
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
    // What stays all the same goes when the workspace closes.
    await removeFolder(workspace, folder, scratch).catch(() => undefined);
  }
}

async function removeFolder(workspace: Workspace, folder: string, cwd: string): Promise<unknown> {
  // Windows is always this machine. It may have no sh, and is slow to start one.
  if (workspace.system.platform === "win32") return rm(folder, { recursive: true, force: true });
  // Tests leave read-only folders behind.
  const remove = 'rm -rf "$0" 2>/dev/null || { chmod -R u+rwx "$0"; rm -rf "$0"; }';
  return runSystem(workspace, ["sh", "-c", remove, folder], { cwd, timeoutMs: 30_000 });
}
