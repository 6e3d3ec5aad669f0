import { homedir } from "node:os";
import { fallBackTo } from "./file-errors.ts";
import type { FileStat } from "./files.ts";
import { gitBashOf } from "./host/windows-git-bash.ts";
import { fromGitBash } from "./host/windows-paths.ts";
import { delimiterOf, dirname, isAbsolute, join, relative, resolve } from "./path.ts";
import type { Environment, Workspace } from "./workspace.ts";

/** A path that is relative, or has an empty, `.` or `..` part. */
const NOT_NORMAL = /^(?!\/)|\/\.{0,2}(\/|$)/;

/**
 * Finds the first program of that name on the PATH of `env` that `accept` allows. Relative PATH entries are skipped,
 * because they would find the project's own files. On Windows it is an `.exe`, unless the name says otherwise.
 */
export async function findProgram(
  workspace: Workspace,
  name: string,
  accept?: (path: string) => Promise<boolean>,
  env: Environment = workspace.env,
): Promise<string | undefined> {
  const windows = workspace.system.platform === "win32";
  const folders = (env.PATH ?? "").split(delimiterOf(workspace)).filter(isAbsolute);
  const paths = folders.map((folder) =>
    join(folder, windows && !/\.(exe|cmd|bat)$/i.test(name) ? `${name}.exe` : name),
  );
  const stats = await statAll(workspace, paths);
  for (const [index, path] of paths.entries()) {
    const found = stats[index];
    const runs = found?.kind === "file" && (windows || (found.mode & 0o111) !== 0);
    if (runs && (!accept || (await accept(path)))) return path;
  }
  return undefined;
}

/** The repository around the workspace's root, else the root itself. A repository that is all of home does not count. */
export async function findProjectRoot(workspace: Workspace): Promise<string> {
  const folders = [workspace.root, ...parentsOf(workspace.root)].slice(0, -1);
  const home = folders.indexOf(homeFolder(workspace));
  return (await repositoriesAmong(workspace, home < 0 ? folders : folders.slice(0, home)))[0] ?? workspace.root;
}

/** Those of the folders that hold a `.git`. */
export async function repositoriesAmong(workspace: Workspace, folders: readonly string[]): Promise<string[]> {
  const paths = folders.map((folder) => join(folder, ".git"));
  const stats = await statAll(workspace, paths);
  return folders.filter((_, index) => stats[index]);
}

/** As `stat` of each path, in one round trip, or two if there are links. Undefined for one that cannot be looked at. */
export async function statAll(workspace: Workspace, paths: readonly string[]): Promise<(FileStat | undefined)[]> {
  const followed = (await workspace.statMany(paths)).map((found, index) => {
    if (found instanceof Error) return undefined;
    return found?.kind === "symlink" ? workspace.stat(paths[index] as string).catch(fallBackTo(undefined)) : found;
  });
  return Promise.all(followed);
}

/** What `~` means in the workspace. */
export function homeFolder({ env, target }: Pick<Workspace, "env" | "target">): string {
  return env.HOME || env.USERPROFILE || (target === undefined ? homedir() : "/");
}

/** The absolute form of a path as it is typed in a folder. It may start with `~`, or be spelled as Git Bash prints it. */
export function resolvePath(
  workspace: Pick<Workspace, "env" | "target" | "system">,
  folder: string,
  path: string,
): string {
  if (path === "~" || path.startsWith("~/")) return join(homeFolder(workspace), path.slice(1));
  const gitBash = path.startsWith("/") ? gitBashOf(workspace) : undefined;
  return (gitBash && fromGitBash(gitBash, folder, path)) ?? resolve(folder, path);
}

/** The home folder with its links resolved. */
export function realHomeFolder(workspace: Workspace): Promise<string> {
  const given = homeFolder(workspace);
  return workspace.realPath(given).catch(fallBackTo(given));
}

/** The folders above a path, the nearest first. */
export function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...parentsOf(parent)];
}

/** Whether `path` is `folder` or lies below it, going by their text alone. */
export function isInside(folder: string, path: string): boolean {
  // A search asks this of every file, and `relative` is slow.
  if (!NOT_NORMAL.test(folder) && !NOT_NORMAL.test(path)) {
    return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
  }
  const rest = relative(folder, path);
  return rest !== ".." && !rest.startsWith("../") && !isAbsolute(rest);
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
