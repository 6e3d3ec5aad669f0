import { errorCode } from "../file-errors.ts";
import { darwin } from "./darwin.ts";
import { linux } from "./linux.ts";
import type { HostSystem } from "./system.ts";
import { windows } from "./windows.ts";

/** The adapter for this machine. The BSDs get macOS's, as the nearest. */
export const hostSystem: HostSystem =
  process.platform === "linux" ? linux : process.platform === "win32" ? windows : darwin;

/** Whether a process exists. With the `startTime` that it had, a later process with the same pid does not count. */
export function isAlive(pid: number, started?: string): boolean {
  if (started && hostSystem.startTime) return String(hostSystem.startTime(pid)) === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
