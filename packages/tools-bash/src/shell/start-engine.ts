import { bashDialect, cmdDialect, findBash } from "./dialects.ts";
import type { Engine, Site } from "./engine.ts";
import { windowsProgram } from "./environment.ts";
import { PersistentEngine } from "./persistent-engine.ts";
import { PrivateFiles } from "./private-files.ts";
import { ProcessFamily } from "./process-family.ts";
import { SpawnEngine } from "./spawn-engine.ts";
import { loadPty } from "./terminal.ts";

/** Sets up the best kind of shell that can work here. */
export async function startEngine(
  basis: Omit<Site, "files" | "family">,
  wantPty: boolean,
): Promise<{ site: Site; engine: Engine }> {
  const { workspace } = basis;
  if (!workspace.launch) throw new Error("the shell does not work on another machine.");
  const windows = process.platform === "win32";
  const bash = await findBash(workspace);
  if (!bash && !windows) throw new Error("bash is not installed, or is not on the PATH.");
  const pty = wantPty && !windows ? await loadPty() : undefined;
  const files = new PrivateFiles(await workspace.scratch(), workspace.confined);
  const site = { ...basis, files, family: new ProcessFamily(files.prefixes) };
  if (!bash) return { site, engine: new SpawnEngine(site, cmdDialect(workspace.env.ComSpec ?? windowsProgram("cmd"))) };
  // Each spawn would be a sandbox of its own, in which no job could be reached or stopped.
  const persistent = pty !== undefined || workspace.confined;
  return {
    site,
    engine: persistent ? new PersistentEngine(site, bash, pty) : new SpawnEngine(site, bashDialect(bash)),
  };
}
