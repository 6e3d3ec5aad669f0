// What Linux's /proc tells of a process's descriptors. `--help` loads this, so it does not import core.
import { constants, readFileSync, readlinkSync } from "node:fs";

const SHELL = /^(ba|da|a|k|mk|z|fi)?sh$/;

/**
 * Whether we were started with `>&-`. Node then opens /dev/null for reading and writing in its place. Programs that
 * discard our output may do the same, but a shell's `>/dev/null` opens it for writing only. So stdout was closed if it is
 * such a /dev/null, and our parent is a shell that did not pass on its own.
 */
export function stdoutWasClosed(): boolean {
  const isReadWriteNull = (pid: number, descriptor: number): boolean =>
    descriptorTarget(pid, descriptor) === "/dev/null" && accessMode(pid, descriptor) === constants.O_RDWR;
  if (!isReadWriteNull(process.pid, 1) || isReadWriteNull(process.pid, 0) || isReadWriteNull(process.ppid, 1))
    return false;
  return SHELL.test(attempt(() => readlinkSync(`/proc/${process.ppid}/exe`).split("/").at(-1)) ?? "");
}

export function descriptorTarget(pid: number, descriptor: number): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

export function accessMode(pid: number, descriptor: number): number {
  const info = attempt(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "utf8")) ?? "";
  return Number.parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? "0", 8) & (constants.O_WRONLY | constants.O_RDWR);
}

/** A process can end, or be another user's, and other systems have no /proc. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
