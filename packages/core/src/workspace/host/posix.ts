// What Linux and macOS share.
import type { HostSystem } from "./system.ts";

/** Where the system keeps its own programs, on NixOS and Guix too. */
export const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin:/run/current-system/profile/bin";

/** For the system programs that we run for our own work, whatever the user's PATH and language are. */
export function systemEnvironment(): Record<string, string> {
  return { PATH: SYSTEM_PATH, LC_ALL: "C" };
}

export const posix: Pick<HostSystem, "posix" | "maxArgumentCharacters" | "signal" | "killTree"> = {
  posix: true,
  maxArgumentCharacters: 200_000,
  signal,
  killTree: (pid) => void signal(-pid, "SIGKILL"),
};

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/**
 * Listing processes costs more than a quick command does. Pids are given out in order, so it is enough to note the last
 * one now, and to list them when they are needed. That must be before the pids have wrapped around to this one again.
 */
export function snapshotByLastPid(lastPid: () => number | undefined, livePids: () => number[]): () => Set<number> {
  const from = lastPid();
  let older = from === undefined ? new Set(livePids()) : undefined;
  return () => {
    if (older) return older;
    const live = livePids();
    const [start, end] = [from ?? 0, lastPid() ?? Infinity];
    const isNew = (pid: number): boolean => (start <= end ? pid > start && pid <= end : pid > start || pid <= end);
    older = new Set(live.filter((pid) => !isNew(pid)));
    return older;
  };
}
