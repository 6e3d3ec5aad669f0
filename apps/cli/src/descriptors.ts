// What Linux's /proc tells of who is at the other end of stdin and stdout.
import { closeSync, constants, openSync, readdirSync, readFileSync, readlinkSync } from "node:fs";

const SHELL = /^(ba|da|a|k|mk|z|fi)?sh$/;

/**
 * Whether we were started with `>&-`. Node then opens /dev/null for reading and writing in its place. Programs that
 * discard our output may do the same, but a shell's `>/dev/null` opens it for writing only. So stdout was closed if it is
 * such a /dev/null, and our parent is a shell that did not pass on its own.
 */
export function stdoutWasClosed(): boolean {
  const isReadWriteNull = (pid: number, descriptor: number): boolean =>
    target(pid, descriptor) === "/dev/null" && accessMode(pid, descriptor) === constants.O_RDWR;
  if (!isReadWriteNull(process.pid, 1) || isReadWriteNull(process.pid, 0) || isReadWriteNull(process.ppid, 1))
    return false;
  return SHELL.test(attempt(() => readlinkSync(`/proc/${process.ppid}/exe`).split("/").at(-1)) ?? "");
}

/**
 * Whether the pipe on stdin is fed by a program beside us, as in `make | gaia-bash`, and is not merely held open by
 * whoever started us. Undefined without /proc.
 */
export function stdinIsPipeline(): boolean | undefined {
  const pipe = target(process.pid, 0);
  if (pipe === undefined) return undefined;
  const ancestors = new Set<number>();
  for (let pid = process.pid; pid > 0; pid = status(pid)?.parent ?? 0) ancestors.add(pid);
  const group = status(process.pid)?.group;
  const others = readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && !ancestors.has(pid));
  return others.some((pid) => {
    const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`));
    // The descriptors of `sudo make` cannot be read, so it counts if it is in our process group.
    if (!descriptors) return status(pid)?.group === group;
    return descriptors.some((each) => target(pid, +each) === pipe && accessMode(pid, +each) !== constants.O_RDONLY);
  });
}

/** Whether another job has the terminal, so that touching it would get us stopped. */
export function inBackground(): boolean {
  const own = status(process.pid);
  return own !== undefined && own.foreground !== own.group && own.foreground !== -1;
}

/** Whether someone would see a question, and could answer it, also when stdin is a pipe. */
export function userAtTerminal(): boolean {
  return process.stderr.isTTY === true && !inBackground() && (process.stdin.isTTY === true || hasOwnTerminal());
}

function hasOwnTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}

function status(pid: number): { parent: number; group: number; foreground: number } | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (stat === undefined) return undefined;
  const [, parent, group, , , foreground] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { parent: Number(parent), group: Number(group), foreground: Number(foreground) };
}

function target(pid: number, descriptor: number): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

function accessMode(pid: number, descriptor: number): number {
  const info = attempt(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "utf8")) ?? "";
  return Number.parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? "0", 8) & (constants.O_WRONLY | constants.O_RDWR);
}

/** A process can end, or be another user's, and other systems have no /proc. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
