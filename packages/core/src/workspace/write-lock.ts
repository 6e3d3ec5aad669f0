import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Release, tryLock } from "./claim-lock.ts";
import { errorCode } from "./file-errors.ts";
import type { FileStat } from "./files.ts";
import { hostSystem } from "./host/index.ts";

const PATIENCE_MS = 30_000;

export interface WriteLockOptions {
  /** Ends the wait, not the task. */
  signal?: AbortSignal;
  /** How long to wait for another writer. Defaults to 30 seconds. */
  patienceMs?: number;
  /** For a file on another machine: that workspace's id, and the file as it was last seen there. */
  remote?: { id: string; stat: FileStat | undefined };
}

/**
 * Runs `task` under a lock on the file at a real path, shared by all processes on this machine. The lock ends with its
 * holder.
 */
export async function withWriteLock<Value>(
  path: string,
  task: () => Promise<Value>,
  { signal, patienceMs = PATIENCE_MS, remote }: WriteLockOptions = {},
): Promise<Value> {
  const name = await lockName(path, remote);
  const deadline = performance.now() + patienceMs;
  let release = await tryWriteLock(name);
  while (!release) {
    if (performance.now() > deadline) {
      throw new Error(`another program has been writing it for ${patienceMs / 1000} seconds, and may be suspended`);
    }
    await sleep(1 + Math.random() * 10, undefined, { signal });
    release = await tryWriteLock(name);
  }
  try {
    return await task();
  } finally {
    release();
  }
}

/**
 * A file with one name is locked by its path, since each write gives it a new inode. One with hard links is locked by
 * its inode. The path is lower-cased because some file systems ignore case.
 */
async function lockName(path: string, remote: WriteLockOptions["remote"]): Promise<string> {
  const found = remote
    ? remote.stat && { nlink: remote.stat.links, dev: remote.stat.device, ino: remote.stat.inode }
    : await stat(path, { bigint: true }).catch(() => undefined);
  const file = found && found.nlink > 1 ? `${found.dev}:${found.ino}` : path.normalize().toLowerCase();
  const identity = remote ? `${remote.id}\0${file}` : file;
  return `gaia-write-${createHash("sha256").update(identity).digest("hex").slice(0, 32)}`;
}

/** The lock is a socket address where the system frees those by itself, and a claim file elsewhere. */
async function tryWriteLock(name: string): Promise<Release | undefined> {
  if (hostSystem.lockAddress) {
    try {
      return await holdName(hostSystem.lockAddress(name));
    } catch (error) {
      if (errorCode(error) === "EADDRINUSE") return undefined;
    }
  }
  const lock = tryLock(join(tmpdir(), `gaia-locks-${process.getuid?.() ?? "user"}`), name);
  return typeof lock === "number" ? undefined : lock;
}

function holdName(path: string): Promise<Release> {
  return new Promise((resolve, reject) => {
    const server = createServer((connection) => connection.destroy());
    server.on("error", reject).listen({ path, exclusive: true }, () => resolve(() => void server.close()));
  });
}
