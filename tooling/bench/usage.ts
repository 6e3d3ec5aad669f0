import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Memory, withMemoryProbe } from "./measure.ts";

/** What a running app holds. */
export interface Usage extends Memory {
  descriptors: number;
  processes: number;
}

/** Makes an app collect its garbage, then measures what it holds. Needs Linux's /proc. */
export async function measureUsage(
  pid: number,
  folder: string,
  probe: ReturnType<typeof withMemoryProbe>,
): Promise<Usage> {
  rmSync(probe.file, { force: true });
  process.kill(pid, "SIGUSR2");
  // Signal 0 throws if the app has died, which ends the wait.
  while (!existsSync(probe.file) && process.kill(pid, 0)) await sleep(50);
  return {
    ...probe.read(),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    processes: countProcesses(pid, folder),
  };
}

/** Counts a process, its descendants and whatever else works in `folder`, as an orphan of theirs would. */
export function countProcesses(pid: number, folder: string): number {
  const table = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => ({
      id: Number(id),
      parent: Number(/^PPid:\s*(\d+)/m.exec(orEmpty(() => readFileSync(`/proc/${id}/status`, "utf8")))?.[1]),
      inFolder: orEmpty(() => readlinkSync(`/proc/${id}/cwd`)).startsWith(folder),
    }));
  const found = new Set(table.filter(({ id, inFolder }) => inFolder || id === pid).map(({ id }) => id));
  for (const member of found) for (const { id, parent } of table) if (parent === member) found.add(id);
  return found.size;
}

/** A process may end while it is being read, or belong to another user. */
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
