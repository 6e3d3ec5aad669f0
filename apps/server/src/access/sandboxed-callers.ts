import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Whether a sandbox or container is running that has processes of its own, but can reach our loopback. */
export function sandboxSharesNetwork(): boolean {
  const [processes, network] = [namespace("self", "pid"), namespace("self", "net")];
  return processIds().some((pid) => {
    const theirs = namespace(pid, "pid");
    return theirs !== undefined && theirs !== processes && namespace(pid, "net") === network;
  });
}

/** Whether a process outside bubblewrap has this socket open. One inside can hide its files, so none found is a no. */
export function isHeldOutsideSandbox(inode: string): boolean {
  const holder = processIds().find((pid) =>
    orNothing(() => readdirSync(`/proc/${pid}/fd`))?.some(
      (fd) => orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === `socket:[${inode}]`,
    ),
  );
  if (holder === undefined) return false;
  return namespace(holder, "pid") === namespace("self", "pid") || !mayDescendFromBubblewrap(holder);
}

/** An orphan in a sandbox is adopted there, so no process can leave this line of parents. */
function mayDescendFromBubblewrap(pid: string): boolean {
  const stat = orNothing(() => readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "";
  const [, name, parent] = /^\d+ \((.*)\) \S (\d+) /s.exec(stat) ?? [];
  if (parent === undefined || name === "bwrap") return true;
  return parent !== "0" && mayDescendFromBubblewrap(parent);
}

/** The newest first, since a caller such as curl has only just started. */
function processIds(): string[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .sort((a, b) => Number(b) - Number(a));
}

function namespace(pid: string, kind: "pid" | "net"): string | undefined {
  return orNothing(() => readlinkSync(`/proc/${pid}/ns/${kind}`));
}

/** A process may end at any moment, or be another user's. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
