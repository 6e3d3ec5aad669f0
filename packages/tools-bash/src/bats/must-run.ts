import type { Workspace } from "@gaia/core";
import { runSystem } from "../shell/run-system.ts";

/** Runs a step of setting up the copy, and throws with its own words if it fails. */
export async function mustRun(workspace: Workspace, argv: readonly string[], signal: AbortSignal): Promise<void> {
  const { exitCode, stderr } = await runSystem(workspace, argv, { signal });
  if (exitCode !== 0) throw new Error(`cannot prepare the temporary copy: ${stderr.trim().slice(0, 300)}`);
}
