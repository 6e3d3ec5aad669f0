import { dirname } from "node:path";
import {
  type Environment,
  gitBashOf,
  gitBashProgram,
  type RunOptions,
  type RunResult,
  systemEnvironment,
  type Workspace,
} from "@gaia/core";
import { findBash } from "./find-bash.ts";

/** Runs one of the system's own programs, whatever the user's PATH has under that name. On Windows those are Git's. */
export async function runSystem(
  workspace: Workspace,
  [name = "", ...args]: readonly string[],
  options: RunOptions,
): Promise<RunResult> {
  if (workspace.system.platform !== "win32")
    return workspace.run([name, ...args], { ...options, env: systemEnvironment() });
  const gitBash = (await findBash(workspace)) && gitBashOf(workspace);
  // Given a bare name, Windows would look in the current folder first.
  if (!gitBash) return { exitCode: 127, stdout: "", stderr: `${name}: not found\n`, truncated: false, timedOut: false };
  const program = gitBashProgram(gitBash, name);
  const env: Environment = { PATH: dirname(program), TMP: gitBash.temporary, LC_ALL: "C.UTF-8" };
  return workspace.run([program, ...args], { ...options, env });
}
