import { hostSystem, type Workspace, windowsProgram } from "@gaia/core";
import type { Engine, EngineOptions } from "./engine.ts";
import { checkBashVersion, findBash } from "./find-bash.ts";
import type { ShellLink } from "./link.ts";
import { bashInterpreter, cmdInterpreter, gitBashInterpreter } from "./local/interpreters.ts";
import { LocalLink } from "./local/local-link.ts";
import { PrivateFiles } from "./local/private-files.ts";
import { SpawnEngine } from "./local/spawn-engine.ts";
import { loadPty } from "./local/terminal.ts";
import { PersistentEngine } from "./persistent/persistent-engine.ts";

/** Sets up the best kind of shell that can work in the workspace. */
export async function startEngine(
  workspace: Workspace,
  options: EngineOptions,
  wantPty: boolean,
): Promise<{ link: ShellLink; engine: Engine }> {
  if (workspace.pipes) {
    const { RemoteLink } = await import("./remote/remote-link.ts");
    const link = await RemoteLink.open(workspace.pipes.bind(workspace));
    return { link, engine: new PersistentEngine(link, options) };
  }
  if (!workspace.launch) throw new Error("this workspace cannot run a shell: it has neither `launch` nor `pipes`.");
  const windows = !hostSystem.posix;
  const bash = await findBash(workspace);
  if (!bash && !windows) throw new Error("bash is not installed, or is not on the PATH.");
  const [pty] = await Promise.all([wantPty && !windows ? loadPty() : undefined, bash && checkBashVersion(bash)]);
  const link = new LocalLink(workspace, new PrivateFiles(await workspace.scratch(), workspace.confined), bash, pty);
  if (!bash) return { link, engine: new SpawnEngine(link, options, cmdInterpreter(windowsProgram("cmd"))) };
  if (windows) return { link, engine: new SpawnEngine(link, options, gitBashInterpreter(bash)) };
  // A sandbox needs the persistent engine: each spawn would be a separate sandbox, in which no job could be reached or
  // stopped.
  const persistent = pty !== undefined || workspace.confined;
  return {
    link,
    engine: persistent ? new PersistentEngine(link, options) : new SpawnEngine(link, options, bashInterpreter(bash)),
  };
}
