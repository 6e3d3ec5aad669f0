import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { readProcessStat } from "@gaia/core";

/** Whether a sandbox or container is running that has its own process ids, but can reach our loopback address. */
export function sandboxSharesNetwork(): boolean {
  const [processes, network] = [namespace("self", "pid"), namespace("self", "net")];
  return processIds().some((pid) => {
    const theirs = namespace(pid, "pid");
    return theirs !== undefined && theirs !== processes && namespace(pid, "net") === network;
  });
}

/** Whether a process outside bubblewrap has this socket open. False if no holder is found, as one inside can hide. */
export function isHeldOutsideSandbox(inode: string): boolean {
  const holder = processIds().find((pid) =>
    orUndefined(() => readdirSync(`/proc/${pid}/fd`))?.some(
      (fd) => orUndefined(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === `socket:[${inode}]`,
    ),
  );
  if (holder === undefined) return false;
  return namespace(holder, "pid") === namespace("self", "pid") || !mayDescendFromBubblewrap(holder);
}

/** An orphan in a sandbox is adopted inside it, so a sandboxed process always has bwrap among its ancestors. */
function mayDescendFromBubblewrap(pid: string): boolean {
  const name = orUndefined(() => readFileSync(`/proc/${pid}/comm`, "latin1"));
  const parent = readProcessStat(pid)?.parent;
  if (parent === undefined || name === undefined || name === "bwrap\n") return true;
  return parent !== 0 && mayDescendFromBubblewrap(String(parent));
}

/** The newest first, since a caller such as curl has only just started. */
function processIds(): string[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .sort((a, b) => Number(b) - Number(a));
}

function namespace(pid: string, kind: "pid" | "net"): string | undefined {
  return orUndefined(() => readlinkSync(`/proc/${pid}/ns/${kind}`));
}

/** A process may end at any moment, or be another user's. */
function orUndefined<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
