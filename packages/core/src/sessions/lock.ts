import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostSystem, isAlive } from "../workspace/host/index.ts";

export type Release = () => void;

/**
 * Takes a named lock that ends with its process, or returns the pid that holds it. Each contender writes a claim file
 * and then looks for other claims. So two can never both win, even while one removes the claim of a dead process.
 */
export async function acquireLock(folder: string, name: string, attempts = 4): Promise<Release | number> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const claim = [
    name,
    process.pid,
    hostSystem.startTime?.(process.pid) ?? "",
    Math.random().toString(36).slice(2),
  ].join(".");
  const release = (): void => rmSync(join(folder, claim), { force: true });
  for (let attempt = 1; ; attempt++) {
    writeFileSync(join(folder, claim), "", { mode: 0o600 });
    const holder = otherHolder(folder, name, claim);
    if (holder === undefined) return release;
    release();
    if (attempt >= attempts) return holder;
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
