import { statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describeDiskSize, describeError, ModelError, type PrepareOptions, untilAborted } from "@gaia/core";
import { bytesOnDisk, downloadFile } from "./download-file.ts";
import { type HubFile, HubRepository } from "./hub.ts";
import { chooseFile, type HubName, isModelFile, wholeName } from "./model-name.ts";

const PROGRESS_INTERVAL_MS = 200;
const NAMES_SHOWN = 8;

export interface DownloadOptions extends PrepareOptions {
  signal: AbortSignal;
  stallTimeoutMs: number;
}

/** Checks that a model fits, asks, shows its size, and downloads it into `folder`. Gives its path. */
export async function downloadModel(
  model: string,
  name: HubName,
  folder: string,
  env: NodeJS.ProcessEnv,
  { signal, onEvent, confirmDownload, stallTimeoutMs }: DownloadOptions,
): Promise<string> {
  const declined = new ModelError(
    "download_declined",
    `${model} is not on this machine, and its download was not agreed to.`,
  );
  if (confirmDownload === undefined) throw declined;
  const hub = new HubRepository(name.repo, env);
  const { first, parts } = choose(model, name, await hub.files(signal));
  const total = sum(parts.map(({ size }) => size));
  const present = await Promise.all(parts.map((file) => bytesOnDisk(file, folder)));
  const missing = total - sum(present);
  const free = await freeSpace(folder);
  const room = `the disk of ${folder} has ${describeDiskSize(free)} free`;
  if (missing > free) {
    const message = `${model} was not downloaded: it needs ${describeDiskSize(missing)}, and ${room}.`;
    throw new ModelError("load_failed", `${message} Make room, or choose a smaller model.`);
  }
  if (!(await untilAborted(confirmDownload({ model, sizeBytes: missing }), signal))) throw declined;
  const rest = missing < total ? `, of which ${describeDiskSize(missing)} is still to come` : "";
  onEvent?.({
    type: "notice",
    level: "info",
    message: `${model} is a download of ${describeDiskSize(total)}${rest}; ${room}.`,
  });

  let reportedAt = -Infinity;
  try {
    for (const [index, file] of parts.entries()) {
      await downloadFile(hub, file, folder, { signal, stallTimeoutMs }, (bytes) => {
        present[index] = bytes;
        if (bytes < file.size && performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
        reportedAt = performance.now();
        onEvent?.({ type: "progress", phase: "download", message: `Downloading ${model}`, done: sum(present), total });
      });
    }
  } catch (cause) {
    signal.throwIfAborted();
    if (cause instanceof ModelError) throw cause;
    throw new ModelError("load_failed", `Cannot save ${model} in ${folder}: ${describeError(cause)}.`, { cause });
  }
  return join(folder, first);
}

/** The first part is downloaded last, so that finding it means that the model is whole. */
function choose(model: string, name: HubName, files: HubFile[]): { first: string; parts: HubFile[] } {
  const paths = files.map(({ path }) => path);
  const first = chooseFile(name, paths);
  if (first !== undefined) {
    const parts = files.filter(({ path }) => wholeName(path) === wholeName(first));
    return { first, parts: parts.sort((a, b) => b.path.localeCompare(a.path)) };
  }
  const others = paths.filter(isModelFile);
  const more = others.length > NAMES_SHOWN ? ` and ${others.length - NAMES_SHOWN} more` : "";
  const advice =
    others.length > 0
      ? `It has ${others.slice(0, NAMES_SHOWN).join(", ")}${more}.`
      : "It has no GGUF files; look for a repository whose name ends in -GGUF.";
  throw new ModelError("model_not_found", `${name.repo} has no file for ${model}. ${advice}`);
}

/** The folder is created only after the download is approved, so the nearest one above it may have to be measured. */
async function freeSpace(folder: string): Promise<number> {
  try {
    const { bavail, bsize } = await statfs(folder);
    return bavail * bsize;
  } catch (cause) {
    if (dirname(folder) !== folder) return freeSpace(dirname(folder));
    throw new ModelError("load_failed", `Cannot save a model on ${folder}: ${describeError(cause)}.`, { cause });
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
