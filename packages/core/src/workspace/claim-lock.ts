import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostSystem, isAlive } from "./host/index.ts";

export type Release = () => void;

/**
 * Takes a named lock that ends with its process, or returns the pid that holds it. Each contender writes a claim file
 * and then looks for other claims. So two can never both win, even while one removes the claim of a dead process.
 */
export function tryLock(folder: string, name: string): Release | number {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const started = hostSystem.startTime?.(process.pid) ?? "";
  const claim = [name, process.pid, started, Math.random().toString(36).slice(2)].join(".");
  const release = (): void => rmSync(join(folder, claim), { force: true });
  writeFileSync(join(folder, claim), "", { mode: 0o600 });
  const holder = otherHolder(folder, name, claim);
  if (holder === undefined) return release;
  release();
  return holder;
}

/** As `tryLock`, several times. */
export async function acquireLock(folder: string, name: string, attempts = 4): Promise<Release | number> {
  for (let attempt = 1; ; attempt++) {
    const lock = tryLock(folder, name);
    if (typeof lock !== "number" || attempt >= attempts) return lock;
    // Two contenders that arrived together have both withdrawn, so each waits a random time.
    await sleep(5 + Math.random() * 30);
  }
}

function otherHolder(folder: string, name: string, ours: string): number | undefined {
  for (const claim of readdirSync(folder)) {
    const [claimed, pid, started] = claim.split(".");
    if (claimed !== name || claim === ours) continue;
    if (isAlive(Number(pid), started)) return Number(pid);
    rmSync(join(folder, claim), { force: true });
  }
  return undefined;
}
