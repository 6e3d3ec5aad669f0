import { lstatSync, readdirSync, readFileSync, statfsSync, statSync } from "node:fs";
import { inMebibytes, LIMITS } from "./limits.ts";

const INTERVAL_MS = 50;
/** Other programs write to the same disk, so only a far greater loss of free space is blamed on the trial. */
const DISK_MARGIN = 4;

export interface Watched {
  /** The host's id for the trial's first process, while that runs. */
  pid(): number | undefined;
  upper: string;
  scratch: readonly string[];
}

/**
 * Kills a trial whose total use passes a limit. The kernel's own limits apply to each file and process separately, and
 * let root start any number. Returns a function that ends the watch and tells which limit was passed, if any.
 */
export function watchUsage({ pid, upper, scratch }: Watched): () => string | undefined {
  const start = statfsSync(upper);
  let excess: string | undefined;
  const timer = setInterval(() => {
    const first = pid();
    if (first === undefined || excess !== undefined) return;
    const inside = `/proc/${first}/root`;
    // Until bubblewrap has changed the root, this is the host's own.
    const ready = attempt(() => statSync(`${inside}/proc`).dev !== statSync("/proc").dev);
    const now = attempt(() => statfsSync(upper)) ?? start;
    // This also counts what cannot be listed, such as a file that is removed but still open.
    if ((start.bfree - now.bfree) * start.bsize > DISK_MARGIN * LIMITS.writtenBytes) excess = tooMuchWritten();
    if (ready) excess ??= processExcess(`${inside}/proc`) ?? scratchExcess(inside, scratch);
    excess ??= layerExcess(upper);
    if (excess !== undefined) attempt(() => process.kill(first, "SIGKILL"));
  }, INTERVAL_MS);
  return () => {
    clearInterval(timer);
    return excess;
  };
}

function processExcess(proc: string): string | undefined {
  const ids = (attempt(() => readdirSync(proc)) ?? []).filter((name) => /^\d+$/.test(name));
  if (ids.length > LIMITS.processes) return `it started more than ${LIMITS.processes} processes`;
  let used = 0;
  for (const id of ids) {
    const status = attempt(() => readFileSync(`${proc}/${id}/status`, "latin1")) ?? "";
    for (const [, size] of status.matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm)) used += Number(size) * 1024;
  }
  return used > LIMITS.memoryBytes ? `it used more than ${inMebibytes(LIMITS.memoryBytes)} of memory` : undefined;
}

function scratchExcess(inside: string, scratch: readonly string[]): string | undefined {
  const folders = scratch.flatMap((path) => attempt(() => statfsSync(inside + path)) ?? []);
  return folders.some(({ files, ffree }) => files - ffree > LIMITS.files) ? tooManyFiles() : undefined;
}

function layerExcess(upper: string): string | undefined {
  const ahead = [Buffer.from(upper)];
  let files = 0;
  let written = 0;
  for (let folder = ahead.pop(); folder !== undefined; folder = ahead.pop()) {
    const names = attempt(() => readdirSync(folder, "buffer")) ?? [];
    files += names.length;
    if (files > LIMITS.files) return tooManyFiles();
    for (const name of names) {
      const path = Buffer.concat([folder, Buffer.from("/"), name]);
      const stats = attempt(() => lstatSync(path));
      if (stats?.isDirectory()) ahead.push(path);
      written += (stats?.blocks ?? 0) * 512;
    }
    if (written > LIMITS.writtenBytes) return tooMuchWritten();
  }
  return undefined;
}

function tooManyFiles(): string {
  return `it wrote more than ${LIMITS.files} files`;
}

function tooMuchWritten(): string {
  return `it wrote more than ${inMebibytes(LIMITS.writtenBytes)}`;
}

/** Processes and files come and go while they are counted. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
