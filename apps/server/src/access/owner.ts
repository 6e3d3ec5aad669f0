import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { isHeldOutsideSandbox, sandboxSharesNetwork } from "./sandboxed-callers.ts";
import { SocketTable } from "./socket-table.ts";

/** Whether a connection comes from the user who runs the server. It is false whenever that is not certain. */
export type OwnerCheck = (socket: Socket) => Promise<boolean>;

/** Looks each connection up once. Undefined on a system that does not reveal a connection's user. */
export function ownerCheck(): OwnerCheck | undefined {
  const uid = process.geteuid?.();
  if (process.platform !== "linux" || uid === undefined || !uidIsUnambiguous(uid)) return undefined;
  const table = new SocketTable();
  const results = new WeakMap<Socket, Promise<boolean>>();

  const check = async (socket: Socket): Promise<boolean> => {
    // This is checked first. If a sandbox exits before the check, its socket is gone from the table too.
    const maybeSandboxed = sandboxSharesNetwork();
    const peer = await table.peerOf(socket);
    // Once a connection has been reset, its port may be someone else's.
    if (peer?.uid !== uid || socket.destroyed) return false;
    // A command under --sandbox-network has the owner's uid, and would get out of its sandbox through us.
    return !maybeSandboxed || isHeldOutsideSandbox(peer.inode);
  };
  return (socket) => {
    const result = results.get(socket) ?? check(socket).catch(() => false);
    results.set(socket, result);
    return result;
  };
}

/** In a user namespace, all users that it does not map are shown with one uid, which may be ours too. */
function uidIsUnambiguous(uid: number): boolean {
  try {
    if (uid !== Number(readFileSync("/proc/sys/kernel/overflowuid", "latin1"))) return true;
    return /^\s*0\s+0\s+4294967295\s*$/.test(readFileSync("/proc/self/uid_map", "latin1"));
  } catch {
    return false;
  }
}
