import { open, readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { describeError, ModelError, type ModelListing } from "@gaia/core";
import type { DownloadOptions } from "./download-model.ts";
import { chooseFile, isModelFile, parseHubName, wholeName } from "./model-name.ts";

/** The path of a model's GGUF file, downloaded first if need be. The network is not used for a file that is there. */
export async function obtainModel(
  name: string,
  folder: string,
  env: NodeJS.ProcessEnv,
  options: DownloadOptions,
): Promise<string> {
  const hubName = parseHubName(name);
  let path = await findOnDisk(name, folder);
  if (path === undefined && hubName !== undefined) {
    const { downloadModel } = await import("./download-model.ts");
    path = await downloadModel(name, hubName, join(folder, hubName.repo), env, options);
  }
  path ??= localPath(name);
  await checkGguf(path);
  return path;
}

/** The model in use, then the others in the folder, each by a name that selects it. */
export async function listModels(current: string, folder: string): Promise<ModelListing[]> {
  const paths = await filesUnder(folder);
  const currentPath = await findOnDisk(current, folder);
  const listings: ModelListing[] = [];
  let own: ModelListing = { id: current, downloaded: false };
  if (currentPath !== undefined) own = { id: current, downloaded: true, sizeBytes: await sizeOf(currentPath) };
  for (const path of paths.filter(isModelFile).sort()) {
    const parts = paths.filter((other) => wholeName(other) === wholeName(path));
    const sizes = await Promise.all(parts.map((part) => sizeOf(join(folder, part))));
    const sizeBytes = sizes.reduce((sum, size) => sum + size);
    const id = path.split("/").length > 2 ? `hf:${path}` : join(folder, path);
    if (join(folder, path) === currentPath) own.sizeBytes = sizeBytes;
    else if (sizeBytes > 0) listings.push({ id, downloaded: true, sizeBytes });
  }
  return [own, ...listings];
}

async function findOnDisk(name: string, folder: string): Promise<string | undefined> {
  const hubName = parseHubName(name);
  if (hubName === undefined) {
    for (const path of [localPath(name), join(folder, name)]) if ((await sizeOf(path)) > 0) return path;
    return undefined;
  }
  const file = chooseFile(hubName, await filesUnder(join(folder, hubName.repo)));
  return file && join(folder, hubName.repo, file);
}

/** No shell expands the tilde in `--model=~/x.gguf` or `/model ~/x.gguf`. */
function localPath(name: string): string {
  return name.startsWith("~/") ? join(homedir(), name.slice(2)) : resolve(name);
}

async function filesUnder(folder: string): Promise<string[]> {
  const paths = await readdir(folder, { recursive: true }).catch(() => []);
  return paths.map((path) => path.replaceAll(sep, "/"));
}

async function sizeOf(path: string): Promise<number> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? stats.size : 0;
}

async function checkGguf(path: string): Promise<void> {
  let start: string;
  try {
    if (!(await stat(path)).isFile()) throw new Error("it is not a regular file");
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(32)).finally(() => file.close());
    start = buffer.toString("latin1", 0, bytesRead);
  } catch (cause) {
    const message = `Cannot read the model ${path}: ${describeError(cause)}. Name a .gguf file, or hf:user/repo:quant.`;
    throw new ModelError("model_not_found", message, { cause });
  }
  if (start.startsWith("GGUF")) return;
  const advice = start.startsWith("version https://git-lfs")
    ? "It is a Git LFS pointer: run `git lfs pull` beside it."
    : "Download it again, or choose another.";
  throw new ModelError("load_failed", `${path} is not a GGUF model. ${advice}`);
}
