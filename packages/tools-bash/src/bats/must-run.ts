import { type RunOptions, type RunResult, systemEnvironment, type Workspace } from "@gaia/core";

/** Runs one of the system's own programs, whatever the user's PATH has under that name. */
export function runSystem(workspace: Workspace, argv: readonly string[], options: RunOptions): Promise<RunResult> {
  // Windows has these programs only where Git has put them on the PATH.
  return workspace.run(
    argv,
    workspace.system.platform === "win32" ? options : { ...options, env: systemEnvironment() },
  );
}

/** Runs a step of setting up the copy, and throws with its own words if it fails. */
export async function mustRun(workspace: Workspace, argv: readonly string[], signal: AbortSignal): Promise<void> {
  const { exitCode, stderr } = await runSystem(workspace, argv, { signal });
  if (exitCode !== 0) throw new Error(`cannot prepare the temporary copy: ${stderr.trim().slice(0, 300)}`);
}
