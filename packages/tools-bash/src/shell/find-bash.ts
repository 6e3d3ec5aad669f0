import { dirname, join } from "node:path";
import { installedPrograms, type Workspace } from "@gaia/core";

/** The path of bash. On Windows that is Git's: the one in System32 starts WSL, which is another machine. */
export async function findBash(workspace: Workspace): Promise<string | undefined> {
  const programs = await installedPrograms(workspace);
  const onPath = await programs.find("bash");
  const candidates = [onPath, "/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"];
  if (process.platform === "win32") {
    const git = await programs.find("git");
    const homes = [git && dirname(dirname(git)), join(workspace.env.ProgramFiles ?? "C:\\Program Files", "Git")];
    const native = onPath && !/\\(?:System32|WindowsApps)\\/i.test(onPath) ? onPath : undefined;
    candidates.splice(0, Infinity, ...homes.map((home) => home && join(home, "bin", "bash.exe")), native);
  }
  for (const path of candidates) {
    if (path && (await workspace.stat(path).catch(() => undefined))?.kind === "file") return path;
  }
  return undefined;
}
