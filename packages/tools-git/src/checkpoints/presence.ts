import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "@gaia/core";

export const HEARTBEAT_MS = 1000;
/** A process on another machine cannot be asked after, so only its silence tells that it has gone. */
const SILENCE_MS = 60_000;
const LOCK_WAIT_MS = 30_000;

/** Creates a file that says who we are, and whose time says when we last ran. Gives the function that stops the beat. */
export function announce(path: string): () => void {
  // Written beside and renamed, so that nobody finds it empty and takes it for abandoned.
  const draft = join(path, "..", "..", `${uniqueName()}.tmp`);
  fs.writeFileSync(draft, JSON.stringify({ host: host(), pid: process.pid, started: startOf(process.pid) }));
  fs.renameSync(draft, path);
  const beat = setInterval(() => fs.utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return () => clearInterval(beat);
}

/** Whether the process that announced itself there still runs. */
export function isPresent(path: string): boolean {
  try {
    const owner = JSON.parse(fs.readFileSync(path, "utf8")) as { host: string; pid: number; started?: string };
    if (owner.host !== host()) return Date.now() - fs.statSync(path).mtimeMs < SILENCE_MS;
    if (owner.started !== undefined) return startOf(owner.pid) === owner.started;
    return process.kill(owner.pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/**
 * Waits until nobody else is announced in `folder`, and gives the function that leaves it. As each attempt has a
 * name of its own, clearing away a dead one can never remove a live one.
 */
export async function lock(folder: string, signal?: AbortSignal): Promise<() => void> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; ) {
    const own = uniqueName();
    const stopBeat = announce(join(folder, own));
    const leave = (): void => {
      stopBeat();
      fs.rmSync(join(folder, own), { force: true });
    };
    const others = fs.readdirSync(folder).filter((name) => name !== own);
    if (!others.some((name) => isPresent(join(folder, name)))) {
      for (const name of others) fs.rmSync(join(folder, name), { force: true });
      return leave;
    }
    leave();
    await sleep(10 + Math.random() * 60, undefined, { signal });
  }
  throw new Error(`another agent has kept this folder's checkpoints busy for ${LOCK_WAIT_MS / 1000} s`);
}

export function uniqueName(): string {
  return Math.random().toString(36).slice(2, 12);
}

/** Containers can share a name and a home folder, yet not their process ids. */
function host(): string {
  const namespace = "/proc/self/ns/pid";
  return `${hostname()} ${fs.existsSync(namespace) ? fs.readlinkSync(namespace) : ""}`;
}

/** When a live process started, which tells it from a later one with the same id. Only Linux says. */
function startOf(pid: number): string | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
