import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "@gaia/core/path";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** Keeps a copy of a file's content that only the user can read, and returns its path. */
export async function backUp(dataFolder: string, path: string, content: Uint8Array): Promise<string> {
  // The model cannot read undo's store, so the copy goes there.
  const store = join(dataFolder, "checkpoints", "replaced");
  await mkdir(store, { recursive: true, mode: 0o700 });
  // Another agent may be removing the same ones.
  await removeOld(store).catch(() => {});
  const copy = join(await mkdtemp(join(store, `${new Date().toISOString().slice(0, 10)}-`)), basename(path));
  await writeFile(copy, content, { mode: 0o600, flush: true });
  return copy;
}

async function removeOld(store: string): Promise<void> {
  for (const name of await readdir(store)) {
    const folder = join(store, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEPT_MS) await rm(folder, { recursive: true, force: true });
  }
}
