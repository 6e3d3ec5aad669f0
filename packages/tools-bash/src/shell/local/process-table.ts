import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { systemEnvironment, windowsProgram } from "../environment.ts";
import type { OlderProcesses, ProcessInfo } from "../process-family.ts";

/** A live process of the host. */
export interface HostProcess extends ProcessInfo {
  uid: number;
}

/** The host's processes, without zombies. */
export function processTable(): HostProcess[] {
  if (process.platform === "linux") return [...livePids()].flatMap((pid) => fromProc(pid) ?? []);
  return process.platform === "win32" ? fromTasklist() : fromPs();
}

/** Shared by the whole process, so that shells that close together read the process table only once. */
let comingTable: Promise<HostProcess[]> | undefined;

/**
 * The host's processes as of some moment after the call. Callers in the same tick of the event loop share one reading.
 */
export function nextProcessTable(): Promise<readonly HostProcess[]> {
  comingTable ??= nextTurn().then(() => {
    comingTable = undefined;
    return processTable();
  });
  return comingTable;
}

/** A process's `started`, or 0 if it has gone. */
export function startTime(pid: number): number {
  return process.platform === "linux" ? (fromProc(pid)?.started ?? 0) : 0;
}

/**
 * Takes a snapshot of the pids in use. Listing processes costs more than a quick command, so where the kernel reports
 * its last pid, only that is noted, and the listing is put off until it is needed.
 */
export function snapshotLocalPids(): OlderProcesses {
  const from = lastPid();
  let pids = from ? undefined : livePids();
  return async () => {
    if (!pids) {
      const [live, to] = [[...livePids()], lastPid()];
      const isNew = (pid: number): boolean => (from <= to ? pid > from && pid <= to : pid > from || pid <= to);
      pids = new Set(live.filter((pid) => !isNew(pid)));
    }
    return pids;
  };
}

/** The pid that the kernel gave out last, or 0 if it does not tell. */
function lastPid(): number {
  return process.platform === "linux" ? Number(readProc("loadavg").split(" ")[4]) || 0 : 0;
}

function livePids(): Set<number> {
  if (process.platform === "linux") return new Set(readdirSync("/proc").map(Number).filter(Boolean));
  return new Set(process.platform === "win32" ? [] : ps("-o", "pid=").map(Number));
}

function fromProc(pid: number): HostProcess | undefined {
  const stat = readProc(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group, session] = fields;
  if (stat === "" || state === "Z" || state === "X") return undefined;
  // The status file is slow to read, and is needed for few processes.
  let status: string | undefined;
  let environment: string | undefined;
  const column = (name: string, index: number): string | undefined => {
    status ??= readProc(pid, "status");
    return new RegExp(`^${name}:\\s+(.*)$`, "m").exec(status)?.[1]?.split(/\s+/).at(index);
  };
  return {
    pid,
    parent: Number(parent),
    session: Number(session),
    started: Number(fields[19]),
    get uid(): number {
      return Number(column("Uid", 0));
    },
    get innerPid(): number {
      return Number(column("NSpid", -1) ?? pid);
    },
    get innerGroup(): number {
      return Number(column("NSpgid", -1) ?? group);
    },
    argv: () => readProc(pid, "cmdline").replace(/\0+$/, "").split("\0"),
    environment: () => (environment ??= readProc(pid, "environ")),
  };
}

function readProc(...path: (string | number)[]): string {
  try {
    return readFileSync(`/proc/${path.join("/")}`, "utf8");
  } catch {
    // It has ended, or it is another user's.
    return "";
  }
}

function fromPs(): HostProcess[] {
  const byPid = (lines: string[]): Map<number, string> =>
    new Map(lines.map((line) => [Number.parseInt(line, 10), line.replace(/^\d+\s*/, "")]));
  const commands = byPid(ps("-o", "pid=,args="));
  const environments = byPid(process.platform === "darwin" ? ps("-E", "-o", "pid=,args=") : []);
  return ps("-o", "pid=,ppid=,pgid=,uid=,stat=").flatMap((line) => {
    const [pid = 0, parent = 0, group = 0, uid = 0] = line.split(/\s+/).map(Number);
    if (/\sZ\S*$/.test(line)) return [];
    const details = { argv: () => commands.get(pid)?.split(" ") ?? [], environment: () => environments.get(pid) ?? "" };
    return { pid, parent, session: group, started: 0, uid, innerPid: pid, innerGroup: group, ...details };
  });
}

function ps(...args: string[]): string[] {
  const listing = execFileSync("ps", ["-A", "-ww", ...args], { env: systemEnvironment(), maxBuffer: 2 ** 28 });
  return listing
    .toString()
    .trim()
    .split(/\s*\n\s*/);
}

function fromTasklist(): HostProcess[] {
  const listing = execFileSync(windowsProgram("tasklist"), ["/fo", "csv", "/nh"], {
    encoding: "utf8",
    windowsHide: true,
  });
  return [...listing.matchAll(/^"([^"]*)","(\d+)"/gm)].map(([, name = "", digits]) => {
    const pid = Number(digits);
    const details = { argv: () => [name], environment: () => "" };
    return { pid, parent: 0, session: pid, started: 0, uid: 0, innerPid: pid, innerGroup: pid, ...details };
  });
}
