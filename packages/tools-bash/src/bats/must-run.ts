import type { Workspace } from "@gaia/core";

/** Runs a step of setting up the copy, and throws with its own words if it fails. */
export async function mustRun(workspace: Workspace, argv: readonly string[], signal: AbortSignal): Promise<void> {
  const { exitCode, stderr } = await workspace.run(argv, { signal });
  if (exitCode !== 0) throw new Error(`cannot prepare the temporary copy: ${stderr.trim().slice(0, 300)}`);
}
