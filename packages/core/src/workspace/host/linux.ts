import { readdirSync, readFileSync, readvSync } from "node:fs";
import { errorCode } from "../file-errors.ts";
import { posix, snapshotByLastPid } from "./posix.ts";
import type { HostProcess, HostSystem } from "./system.ts";

/** Node 20 pads a shorter socket address to this length and later versions do not, so their locks would differ. */
const SOCKET_NAME_LENGTH = 108;

export const linux: HostSystem = {
  ...posix,
  // /dev/shm is small and often lets no program run, but it has room when the only disk has none.
  spareTemporaryFolders: ["/tmp", "/var/tmp", "/dev/shm"],
  reportsSessions: true,
  reportsFifoEnd: true,
  // By descriptor, since in a shared folder someone could put a link in the file's place. BusyBox refuses the options.
  copyAttributesArguments: (from, { fd }) => [
    "--attributes-only",
    "--preserve=mode,xattr",
    "--",
    from,
    `/proc/${process.pid}/fd/${fd}`,
  ],
  // An abstract name needs no disk, and is the same whatever HOME and TMPDIR are.
  lockAddress: (name) => `\0${name}`.padEnd(SOCKET_NAME_LENGTH, "-"),
  terminalHasReader,
  processes: () => livePids().flatMap((pid) => describeProcess(pid) ?? []),
  startTime: (pid) => readProcessStat(pid)?.started,
  snapshotPids: () => snapshotByLastPid(() => Number(readProc("loadavg").split(" ")[4]) || undefined, livePids),
};

/** The fields of `/proc/<pid>/stat` that we use. */
export interface ProcessStat {
  parent: number;
  group: number;
  session: number;
  /** The process group that is in the foreground of its terminal. */
  foreground: number;
  /** In clock ticks since boot. */
  started: number;
}

/** Undefined if the process has ended, or the system has no /proc. */
export function readProcessStat(pid: number | string): ProcessStat | undefined {
  const stat = readProc(pid, "stat");
  // The program's name comes first, in brackets, and may itself hold brackets and spaces.
  const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (stat === "" || state === "Z" || state === "X") return undefined;
  const [parent = 0, group = 0, session = 0, , foreground = 0] = fields.slice(0, 5).map(Number);
  return { parent, group, session, foreground, started: Number(fields[18]) };
}

function livePids(): number[] {
  return readdirSync("/proc").map(Number).filter(Boolean);
}

function describeProcess(pid: number): HostProcess | undefined {
  const stat = readProcessStat(pid);
  if (!stat) return undefined;
  // These files are slow to read, and are needed for few processes.
  let status: string | undefined;
  let environment: string | undefined;
  const column = (name: string, index: number): string | undefined => {
    status ??= readProc(pid, "status");
    return new RegExp(`^${name}:\\s+(.*)$`, "m").exec(status)?.[1]?.split(/\s+/).at(index);
  };
  return {
    pid,
    parent: stat.parent,
    session: stat.session,
    started: stat.started,
    get uid(): number {
      return Number(column("Uid", 0));
    },
    get innerPid(): number {
      return Number(column("NSpid", -1) ?? pid);
    },
    get innerGroup(): number {
      return Number(column("NSpgid", -1) ?? stat.group);
    },
    argv: () => readProc(pid, "cmdline").replace(/\0+$/, "").split("\0"),
    environment: () => (environment ??= readProc(pid, "environ")),
  };
}

function readProc(...path: (string | number)[]): string {
  try {
    return readFileSync(`/proc/${path.join("/")}`, "utf8");
  } catch {
    // The process has ended, or it is another user's.
    return "";
  }
}

/**
 * Linux lets one process at a time read a terminal, and answers another's non-blocking read with EAGAIN, even a read of
 * no bytes. That detects a reader under any user, sudo included. It needs `readv`, because Node's plain read skips the
 * system call for no bytes.
 */
function terminalHasReader(fd: number): boolean {
  try {
    readvSync(fd, [Buffer.alloc(0)]);
    return false;
  } catch (error) {
    return errorCode(error) === "EAGAIN";
  }
}
