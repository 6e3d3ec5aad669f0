import { execFileSync, spawn } from "node:child_process";
import { posix, snapshotByLastPid, systemEnvironment } from "./posix.ts";
import type { HostProcess, HostSystem } from "./system.ts";

export const darwin: HostSystem = {
  ...posix,
  spareTemporaryFolders: ["/tmp", "/var/tmp"],
  reportsSessions: false,
  // kqueue reports the data in a FIFO, but not that its last writer has gone.
  reportsFifoEnd: false,
  copyAttributesArguments: (from, { path }) => ["-p", "--", from, path],
  processes,
  snapshotPids: () => snapshotByLastPid(nextPid, () => ps("-o", "pid=").map(Number)),
  installCommand: (program) => `brew install ${program}`,
};

/** macOS does not tell the last pid that it gave out, so this takes the next one. Nothing waits for the process. */
function nextPid(): number | undefined {
  const child = spawn("/usr/bin/true", { stdio: "ignore", env: {}, cwd: "/" }).on("error", () => {});
  child.unref();
  return child.pid;
}

function processes(): HostProcess[] {
  const commandLines = lazyColumn("-o", "pid=,args=");
  // With -E, the environment follows the arguments.
  const environments = lazyColumn("-E", "-o", "pid=,args=");
  return ps("-o", "pid=,ppid=,pgid=,uid=,stat=").flatMap((line) => {
    const [pid = 0, parent = 0, group = 0, uid = 0] = line.split(/\s+/).map(Number);
    if (/\sZ\S*$/.test(line)) return [];
    const details = { argv: () => commandLines(pid)?.split(" ") ?? [], environment: () => environments(pid) ?? "" };
    return { pid, parent, session: group, started: 0, uid, innerPid: pid, innerGroup: group, ...details };
  });
}

/** Looks up what `ps` prints after a pid. It runs `ps` at the first look-up. */
function lazyColumn(...args: string[]): (pid: number) => string | undefined {
  let byPid: Map<number, string> | undefined;
  return (pid) => {
    byPid ??= new Map(ps(...args).map((line) => [Number.parseInt(line, 10), line.replace(/^\d+\s*/, "")]));
    return byPid.get(pid);
  };
}

function ps(...args: string[]): string[] {
  const options = { env: systemEnvironment(), cwd: "/", encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  return execFileSync("ps", ["-A", "-ww", ...args], options)
    .trim()
    .split(/\s*\n\s*/);
}
