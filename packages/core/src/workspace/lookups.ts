import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { Workspace } from "./workspace.ts";

/** The first program of a name on the PATH that `accept` takes. Relative entries, the project's files, are passed over. */
export async function findProgram(
  workspace: Pick<Workspace, "env" | "stat">,
  name: string,
  accept?: (path: string) => Promise<boolean>,
): Promise<string | undefined> {
  const windows = process.platform === "win32";
  const folders = (workspace.env.PATH ?? workspace.env.Path ?? "").split(delimiter).filter(isAbsolute);
  for (const folder of folders) {
    const path = join(folder, windows ? `${name}.exe` : name);
    const found = await workspace.stat(path).catch(() => undefined);
    const runs = found?.kind === "file" && (windows || (found.mode & 0o111) !== 0);
    if (runs && (!accept || (await accept(path)))) return path;
  }
  return undefined;
}

/** The repository around the workspace's root, else the root itself. A repository that is all of home does not count. */
export async function findProjectRoot(workspace: Workspace): Promise<string> {
  const home = homeFolder(workspace);
  for (let folder = workspace.root; folder !== home && folder !== dirname(folder); folder = dirname(folder)) {
    if (await workspace.stat(join(folder, ".git")).catch(() => undefined)) return folder;
  }
  return workspace.root;
}

/** What `~` means in the workspace. */
export function homeFolder({ env }: Pick<Workspace, "env">): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/** Whether `path` is `folder` or lies below it, going by their text alone. */
export function isInside(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return rest !== ".." && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/** Reads a file up to `maxBytes`; `whole` says whether that was all of it. */
export async function readBytes(
  workspace: Pick<Workspace, "read">,
  path: string,
  maxBytes: number,
): Promise<{ bytes: Buffer; whole: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of workspace.read(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), whole: size <= maxBytes };
}
