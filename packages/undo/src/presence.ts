import * as fs from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { hostSystem, isAlive, writeAtomically } from "@gaia/core";
import { join } from "@gaia/core/path";

export const HEARTBEAT_MS = 1000;
/**
 * A process on another machine cannot be checked directly, so it counts as gone after this long without a heartbeat.
 */
const SILENCE_MS = 60_000;
const LOCK_WAIT_MS = 30_000;
/**
 * A waiter renews its ticket at least once a second. One that has not for this long is dead or suspended, and is
 * skipped.
 */
const TICKET_MS = 5000;

/**
 * Creates a file that identifies this process, and keeps touching it as a heartbeat. Returns a function that stops the
 * heartbeat.
 */
export function startHeartbeat(path: string, label?: string): () => void {
  // It is written atomically, because another process would take an empty file for an abandoned one.
  const draft = join(path, "..", "..", `${uniqueName()}.tmp`);
  const owner = { host: host(), pid: process.pid, started: hostSystem.startTime?.(process.pid)?.toString(), label };
  writeAtomically(path, JSON.stringify(owner), { draft });
  const beat = setInterval(() => fs.utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return () => clearInterval(beat);
}

/** Whether the process that wrote this heartbeat file is still running. */
export function isPresent(path: string): boolean {
  try {
    const owner = JSON.parse(fs.readFileSync(path, "utf8")) as { host: string; pid: number; started?: string };
    if (owner.host !== host()) return Date.now() - fs.statSync(path).mtimeMs < SILENCE_MS;
    return isAlive(owner.pid, owner.started);
  } catch {
    return false;
  }
}

/**
 * Takes the lock in `folder`, and returns a function that releases it. Waiters line up in `queue`, so that only the
 * first one tries, and none times out while the line moves. Core's `tryLock` would not do, because machines can share a
 * store, and fifty chats of a server can wait for it at once.
 */
export async function lock(folder: string, queue: string, signal?: AbortSignal): Promise<() => void> {
  const ticket = `${Date.now()}-${uniqueName()}`;
  let place = Number.POSITIVE_INFINITY;
  try {
    for (let movedAt = Date.now(); Date.now() - movedAt < LOCK_WAIT_MS; ) {
      // Appended to, not rewritten, because on ext4 a rewrite waits for the disk.
      fs.appendFileSync(join(queue, ticket), "", { mode: 0o600 });
      fs.utimesSync(join(queue, ticket), new Date(), new Date());
      const ahead = ticketsBefore(queue, ticket);
      const leave = ahead === 0 ? tryLock(folder) : undefined;
      if (leave) return leave;
      if (ahead < place) [place, movedAt] = [ahead, Date.now()];
      await sleep(Math.min(HEARTBEAT_MS, 5 + 15 * ahead + Math.random() * 5), undefined, { signal });
    }
  } finally {
    fs.rmSync(join(queue, ticket), { force: true });
  }
  throw new Error(`another agent has kept this folder's checkpoints busy for ${LOCK_WAIT_MS / 1000} s`);
}

function ticketsBefore(queue: string, ticket: string): number {
  const ahead = fs.readdirSync(queue).filter((name) => name < ticket);
  for (const [passed, name] of ahead.sort().entries()) {
    const renewedAt = fs.statSync(join(queue, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - renewedAt) < TICKET_MS) return ahead.length - passed;
    fs.rmSync(join(queue, name), { force: true });
  }
  return 0;
}

/** Each attempt has a file of its own, so removing a dead process's file can never remove a live one's. */
function tryLock(folder: string): (() => void) | undefined {
  const own = uniqueName();
  const stopHeartbeat = startHeartbeat(join(folder, own));
  const leave = (): void => {
    stopHeartbeat();
    fs.rmSync(join(folder, own), { force: true });
  };
  const others = fs.readdirSync(folder).filter((name) => name !== own);
  if (others.some((name) => isPresent(join(folder, name)))) return void leave();
  for (const name of others) fs.rmSync(join(folder, name), { force: true });
  return leave;
}

export function uniqueName(): string {
  return Math.random().toString(36).slice(2, 12);
}

/** Containers can share a name and a home folder, yet not their process ids. */
function host(): string {
  const namespace = "/proc/self/ns/pid";
  return `${hostname()} ${fs.existsSync(namespace) ? fs.readlinkSync(namespace) : ""}`;
}
