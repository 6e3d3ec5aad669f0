import { dirname, join, resolve } from "node:path";
import { fromByteString, isInside, toByteString } from "@gaia/core";
import { peek, readRegularFile, resolveLinks, subfolders } from "../host-paths.ts";
import type { Placeholder } from "../placeholders.ts";
import type { Guarded } from "./inspect-repository.ts";
import type { SettingsFormat } from "./settings-format.ts";

/**
 * The mounts that keep the settings and hooks of the project's own repository read-only. The sweep protects all other
 * repositories.
 */
export interface GitLocks {
  /** Git's own folders, which a commit writes to. */
  writable: string[];
  locked: string[];
  /** Locked paths that must be made if they are missing, since only what exists can be mounted on. */
  placeholders: Placeholder[];
}

/** The folder that holds the objects of the repository at `top`, if that repository is the user's own. */
export function repositoryStore(top: string, format: SettingsFormat): string | undefined {
  const gitDir = ownGitDir(top, format);
  return gitDir && commonDir(gitDir);
}

/** Plans the locks for the work tree at `top`, its submodules, and the user's own settings. */
export function lockGit(
  top: string,
  store: string | undefined,
  guarded: readonly Guarded[],
  format: SettingsFormat,
): GitLocks {
  const locks: GitLocks = { writable: [], locked: [], placeholders: [] };
  const reserve = (placeholder: Placeholder): void => {
    locks.locked.push(placeholder.path);
    locks.placeholders.push(placeholder);
  };

  const lockGitDir = (gitDir: string): void => {
    locks.writable.push(gitDir);
    // Git dies on an empty commondir, and libgit2 takes a bare "." for an absolute path.
    reserve({ path: join(gitDir, "commondir"), content: "./\n", alwaysOurs: true });
    reserve({ path: join(gitDir, "config.worktree"), content: "", alwaysOurs: true });
    reserve({ path: join(gitDir, "modules") });
    for (const module of gitDirsBelow(join(gitDir, "modules"))) {
      locks.locked.push(join(configuredWorkTree(module, format) ?? module, ".git"));
      lockStore(module);
    }
  };

  const lockStore = (store: string): void => {
    lockGitDir(store);
    for (const linked of subfolders(join(store, "worktrees"))) {
      locks.locked.push(linked);
      const pointer = pathIn(join(linked, "gitdir"));
      if (pointer) locks.locked.push(pointer);
    }
    for (const { path, kind } of guarded.filter((each) => each.store === store)) {
      if (kind === "program" || isInside(join(store, "worktrees"), path)) locks.locked.push(path);
      else reserve({ path, content: kind === "settings" ? "" : undefined });
    }
  };

  locks.locked.push(...guarded.filter(({ store }) => store === undefined).map(({ path }) => path));
  if (peek(join(top, ".git"))?.isFile()) locks.locked.push(join(top, ".git"));
  const gitDir = ownGitDir(top, format);
  if (gitDir === undefined || store === undefined) return locks;
  lockStore(store);
  if (store !== gitDir) {
    locks.locked = locks.locked.filter((path) => path !== gitDir);
    locks.locked.push(join(gitDir, "gitdir"));
    lockGitDir(gitDir);
  }
  return locks;
}

/**
 * A `.git` that leads elsewhere may have been left by an earlier sandboxed command, to win write access to another
 * repository. So it counts only if that repository points back.
 */
function ownGitDir(top: string, format: SettingsFormat): string | undefined {
  const dotGit = join(top, ".git");
  const found = peek(dotGit);
  if (found?.isDirectory()) return peek(join(dotGit, "HEAD")) ? dotGit : undefined;
  const gitDir = found?.isFile() ? pathIn(dotGit, "gitdir: ") : found && resolveLinks(dotGit);
  if (gitDir === undefined || !peek(join(gitDir, "HEAD"))) return undefined;
  const pointsBack = pathIn(join(gitDir, "gitdir")) === dotGit || configuredWorkTree(gitDir, format) === top;
  return pointsBack || gitDir.startsWith(`${top}/`) ? gitDir : undefined;
}

/**
 * The main git folder of a linked work tree. It goes by the folder's location, because a command could have made
 * `commondir` name anything.
 */
function commonDir(gitDir: string): string {
  const store = dirname(dirname(gitDir));
  const linked = dirname(gitDir) === join(store, "worktrees") && pathIn(join(gitDir, "commondir")) === store;
  return linked && peek(join(store, "HEAD")) ? store : gitDir;
}

/** A submodule's name may hold slashes, so its folder can lie at any depth. */
function gitDirsBelow(folder: string): string[] {
  if (!peek(folder)?.isDirectory()) return [];
  return subfolders(folder).flatMap((child) => (peek(join(child, "HEAD")) ? [child] : gitDirsBelow(child)));
}

function configuredWorkTree(gitDir: string, format: SettingsFormat): string | undefined {
  const settings = format.parse(toByteString(readRegularFile(join(gitDir, "config")) ?? ""));
  const value = settings?.findLast(([key]) => key === "core.worktree")?.[1];
  return value && resolveLinks(resolve(gitDir, fromByteString(value)));
}

function pathIn(file: string, prefix = ""): string | undefined {
  const line = readRegularFile(file)?.trimEnd();
  return line?.startsWith(prefix) ? resolveLinks(resolve(dirname(file), line.slice(prefix.length))) : undefined;
}
