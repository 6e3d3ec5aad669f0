import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ModelError } from "@gaia/core";
import { type HubFile, type HubRepository, networkReason } from "./hub.ts";

const MAX_TRIES_WITHOUT_PROGRESS = 3;
const RETRY_PAUSE_MS = 500;

interface DownloadLimits {
  signal: AbortSignal;
  stallTimeoutMs: number;
}

/** How much of a file need not be downloaded again. */
export async function bytesOnDisk(file: HubFile, folder: string): Promise<number> {
  if (existsSync(join(folder, file.path))) return file.size;
  const stats = await stat(draftPath(file, folder)).catch(() => undefined);
  return Math.min(stats?.size ?? 0, file.size);
}

/**
 * Downloads a file, going on from where an earlier try ended. It gets its name only once its checksum is right.
 * Bytes are written by position, so two processes that download it at once write the same file and need no lock.
 */
export async function downloadFile(
  hub: HubRepository,
  file: HubFile,
  folder: string,
  limits: DownloadLimits,
  onProgress: (bytes: number) => void,
): Promise<void> {
  const target = join(folder, file.path);
  if (existsSync(target)) return;
  const draft = draftPath(file, folder);
  await mkdir(dirname(target), { recursive: true });
  const handle = await open(draft, constants.O_RDWR | constants.O_CREAT);
  let sound: boolean;
  try {
    await fill(handle, hub, file, limits, onProgress);
    await handle.sync();
    sound = await isIntact(handle, file, limits.signal);
  } finally {
    await handle.close();
  }
  if (!sound) {
    await rm(draft, { force: true });
    const message = `${file.path} arrived damaged (its checksum is wrong) and was removed. Try again.`;
    throw new ModelError("load_failed", message, { retryable: true });
  }
  await rename(draft, target).catch((error) => {
    if (!existsSync(target)) throw error;
  });
}

/** Named after the content, so that the start of an older upload is never continued with a newer one. */
function draftPath({ path, size, sha256 }: HubFile, folder: string): string {
  return join(folder, `${path}.${sha256?.slice(0, 12) ?? size}.part`);
}

async function fill(
  handle: FileHandle,
  hub: HubRepository,
  file: HubFile,
  limits: DownloadLimits,
  onProgress: (bytes: number) => void,
): Promise<void> {
  let have = (await handle.stat()).size;
  onProgress(have);
  for (let fruitless = 0; have < file.size; ) {
    await sleep(fruitless * RETRY_PAUSE_MS, undefined, { signal: limits.signal });
    const before = have;
    let reason = "the file was cut short";
    for await (const piece of receive(hub, file.path, have, limits)) {
      if ("broken" in piece) reason = piece.broken;
      else {
        const { bytesWritten } = await handle.write(piece.bytes, 0, piece.bytes.length, piece.at);
        have = Math.max(have, piece.at + bytesWritten);
        onProgress(have);
        if (bytesWritten < piece.bytes.length || have > file.size) break;
      }
    }
    fruitless = have > before ? 0 : fruitless + 1;
    if (fruitless < MAX_TRIES_WITHOUT_PROGRESS) continue;
    const percent = Math.floor((100 * have) / file.size);
    const message = `The download of ${file.path} broke off at ${percent}% (${reason}). Try again: it goes on from there.`;
    throw new ModelError("unreachable", message, { retryable: true });
  }
}

/** One request's bytes. A failure that another request may get past ends them with its reason. */
async function* receive(
  hub: HubRepository,
  path: string,
  offset: number,
  { signal, stallTimeoutMs }: DownloadLimits,
): AsyncIterable<{ bytes: Uint8Array; at: number } | { broken: string }> {
  const stalled = new AbortController();
  // A dead connection gets four tries of half a timeout each, so two timeouts in all.
  const limitMs = stallTimeoutMs / 2;
  const watchdog = setTimeout(() => stalled.abort(new Error(`nothing came for ${limitMs / 1000} s`)), limitMs);
  try {
    const response = await hub.download(path, offset, AbortSignal.any([signal, stalled.signal]));
    let at = response.status === 206 ? offset : 0;
    for await (const bytes of response.body ?? []) {
      watchdog.refresh();
      yield { bytes, at };
      at += bytes.length;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ModelError && !error.retryable) throw error;
    yield { broken: networkReason(error) };
  } finally {
    clearTimeout(watchdog);
  }
}

async function isIntact(handle: FileHandle, { size, sha256 }: HubFile, signal: AbortSignal): Promise<boolean> {
  if (sha256 === undefined) return (await handle.stat()).size === size;
  const hash = createHash("sha256");
  for await (const bytes of handle.createReadStream({ start: 0, autoClose: false, highWaterMark: 2 ** 20 })) {
    signal.throwIfAborted();
    hash.update(bytes);
  }
  return hash.digest("hex") === sha256;
}
