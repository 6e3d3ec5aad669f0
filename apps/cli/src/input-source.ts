// Who is at the other end of stdin and the terminal.
import { closeSync, constants, openSync, readdirSync } from "node:fs";
import { readProcessStat } from "@gaia/core";
import { accessMode, attempt, descriptorTarget } from "./descriptors.ts";

/**
 * Whether the pipe on stdin is fed by a program beside us, as in `make | gaia-bash`, and is not merely held open by
 * whoever started us. Undefined without /proc.
 */
export function stdinIsPipeline(): boolean | undefined {
  const pipe = descriptorTarget(process.pid, 0);
  if (pipe === undefined) return undefined;
  const ancestors = new Set<number>();
  for (let pid = process.pid; pid > 0; pid = readProcessStat(pid)?.parent ?? 0) ancestors.add(pid);
  const group = readProcessStat(process.pid)?.group;
  const others = readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && !ancestors.has(pid));
  return others.some((pid) => {
    const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`));
    // The descriptors of `sudo make` cannot be read, so it counts if it is in our process group.
    if (!descriptors) return readProcessStat(pid)?.group === group;
    return descriptors.some(
      (each) => descriptorTarget(pid, +each) === pipe && accessMode(pid, +each) !== constants.O_RDONLY,
    );
  });
}

/** Whether another job has the terminal, so that touching it would get us stopped. */
export function inBackground(): boolean {
  const own = readProcessStat(process.pid);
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
