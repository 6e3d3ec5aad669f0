import { readFile } from "node:fs/promises";
import { gitBashOf, gitBashProgram, type InstalledPrograms, installedPrograms, type Workspace } from "@gaia/core";

/** The oldest bash that can read the code which frames each command. It is also the one that macOS has. */
const LEAST_BASH = "3.2";

const VERSION_MARK = "@(#)Bash version ";

/** The path of bash. On Windows that is Git's: the one in System32 starts WSL, which is another machine. */
export async function findBash(workspace: Workspace): Promise<string | undefined> {
  const programs = await installedPrograms(workspace);
  if (workspace.system.platform === "win32") {
    const gitBash = gitBashOf(workspace);
    const path = gitBash && gitBashProgram(gitBash, "bash");
    return path && (await programs.trusts(path)) ? path : undefined;
  }
  for (const path of [await programs.find("bash"), "/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"]) {
    if (path && (await workspace.stat(path).catch(() => undefined))?.kind === "file") return path;
  }
  return undefined;
}

/** A shell of some name on the PATH. On Windows, `bash` is never the PATH's, which may be WSL's. */
export function findShell(
  workspace: Workspace,
  programs: InstalledPrograms,
  name: string,
): Promise<string | undefined> {
  return name === "bash" && workspace.system.platform === "win32" ? findBash(workspace) : programs.find(name);
}

/**
 * The version of a bash on this machine, such as `3.2.57`. Every bash holds it as text, which is quicker to find than a
 * process is to start. Undefined for a script that stands in for bash.
 */
export async function bashVersion(path: string): Promise<string | undefined> {
  const program = await readFile(path).catch(() => undefined);
  const at = program?.indexOf(VERSION_MARK) ?? -1;
  if (!program || at < 0) return undefined;
  const start = at + VERSION_MARK.length;
  return /^\d+(\.\d+)+/.exec(program.toString("latin1", start, start + 16))?.[0];
}

/** Throws if a bash on this machine is known to be too old. */
export async function checkBashVersion(path: string): Promise<void> {
  const version = await bashVersion(path);
  if (version === undefined || Number.parseFloat(version) >= Number(LEAST_BASH)) return;
  throw new Error(`commands need bash ${LEAST_BASH} or later, and ${path} is ${version}. Install a newer bash.`);
}
