import { execFile, execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import type { HostProcess, HostSystem } from "./system.ts";

export const windows: HostSystem = {
  posix: false,
  spareTemporaryFolders: [],
  maxArgumentCharacters: 20_000,
  reportsSessions: false,
  reportsFifoEnd: true,
  lockAddress: (name) => `\\\\.\\pipe\\${name}`,
  processes,
  snapshotPids: () => () => new Set(),
  // Windows has no signals and no process groups, so every signal ends the process and its descendants.
  signal: (pid, signal) => {
    if (pid <= 0 || signal === 0) return pid > 0 && signalOne(pid, 0);
    const { status } = spawnSync(windowsProgram("taskkill"), killOptions(pid), { windowsHide: true });
    return status === 0 || signalOne(pid, "SIGKILL");
  },
  killTree: (pid) => {
    execFile(
      windowsProgram("taskkill"),
      killOptions(pid),
      { windowsHide: true },
      (failed) => failed && signalOne(pid, "SIGKILL"),
    );
  },
  installCommand: (program) => `winget install ${program === "shellcheck" ? "koalaman.shellcheck" : "Git.Git"}`,
};

/** One of Windows's own programs. Given a bare name, Windows would look in the current folder first. */
export function windowsProgram(name: string): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", `${name}.exe`);
}

/** For where taskkill fails, as under a policy that forbids it. It reaches none of the process's descendants. */
function signalOne(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function killOptions(pid: number): string[] {
  return ["/pid", String(pid), "/t", "/f"];
}

function processes(): HostProcess[] {
  const options = { encoding: "utf8", windowsHide: true } as const;
  const listing = execFileSync(windowsProgram("tasklist"), ["/fo", "csv", "/nh"], options);
  return [...listing.matchAll(/^"([^"]*)","(\d+)"/gm)].map(([, name = "", digits]) => {
    const pid = Number(digits);
    const details = { argv: () => [name], environment: () => "" };
    return { pid, parent: 0, session: pid, started: 0, uid: 0, innerPid: pid, innerGroup: pid, ...details };
  });
}
