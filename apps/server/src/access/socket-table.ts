import { readFile } from "node:fs/promises";
import { isIPv4, type Socket } from "node:net";
import { endianness } from "node:os";
import { TaskQueue } from "@gaia/core";

/** A second try is needed because the kernel can skip a row when other sockets close during a read. */
const READINGS = 2;
const MAPPED_PREFIX = [...Array(10).fill(0), 0xff, 0xff];

type Table = "tcp" | "tcp6";

/** The caller's end of a connection. */
export interface PeerSocket {
  uid: number;
  inode: string;
}

/** Linux's tables of TCP sockets. Connections that arrive together share one reading of them. */
export class SocketTable {
  readonly #next = new Map<Table, Promise<string>>();
  readonly #queue = new TaskQueue();

  /** Undefined unless the other end is on loopback, and a process still has it open. */
  async peerOf({ remoteAddress, remotePort, localAddress, localPort }: Socket): Promise<PeerSocket | undefined> {
    for (let reading = 0; reading < READINGS; reading++) {
      for (const table of ["tcp", "tcp6"] as const) {
        const [theirs, ours] = [endpoint(table, remoteAddress, remotePort), endpoint(table, localAddress, localPort)];
        const peer = theirs && ours && findOpen(await this.#read(table), `${theirs} ${ours}`);
        if (peer) return peer;
      }
    }
    return undefined;
  }

  /** Joins a read that is still waiting. One that has begun may be too old to list the connection. */
  #read(table: Table): Promise<string> {
    const waiting = this.#next.get(table);
    if (waiting) return waiting;
    const text = this.#queue.add(() => {
      this.#next.delete(table);
      return readFile(`/proc/net/${table}`, "latin1").catch(() => "");
    });
    this.#next.set(table, text);
    return text;
  }
}

/** A socket that has been closed stays listed for a while, with inode 0 and often with root's uid in place of its own. */
function findOpen(table: string, endpoints: string): PeerSocket | undefined {
  const rows = table.matchAll(new RegExp(`: ${endpoints}(?: +\\S+){4} +(\\d+) +\\S+ +([1-9]\\d*) `, "g"));
  const [only, ...others] = Array.from(rows, ([, uid, inode = ""]) => ({ uid: Number(uid), inode }));
  return others.every(({ uid }) => uid === only?.uid) ? only : undefined;
}

/** A loopback address and port as a table writes them. An IPv6 socket that speaks IPv4 is in tcp6, whatever ours is. */
function endpoint(table: Table, address = "", port = 0): string | undefined {
  const plain = address.replace(/^::ffff:/, "");
  let bytes: Buffer;
  if (isIPv4(plain) && plain.startsWith("127.")) {
    bytes = Buffer.from([...(table === "tcp6" ? MAPPED_PREFIX : []), ...plain.split(".").map(Number)]);
  } else if (address === "::1" && table === "tcp6") bytes = Buffer.from([...Array(15).fill(0), 1]);
  else return undefined;
  if (endianness() === "LE") bytes.swap32();
  return `${bytes.toString("hex")}:${port.toString(16).padStart(4, "0")}`.toUpperCase();
}
