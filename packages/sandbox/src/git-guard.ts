import { dirname, join, resolve } from "node:path";
import { peek, resolveLinks, subfolders, textOf } from "./host-paths.ts";
import type { Placeholder } from "./placeholders.ts";

const MAX_INCLUDE_DEPTH = 10;

/** What lets git work inside, without a way to make it run something outside later. */
export interface GitGuard {
  /** Git's own folders, which a commit writes to. */
  writable: string[];
  locked: string[];
  /** Locked paths that must be made if they are missing, since only what exists can be mounted on. */
  placeholders: Placeholder[];
}

/** The folder that holds the objects of the repository at `top`, if that repository is the user's own. */
export function repositoryStore(top: string): string | undefined {
  const gitDir = ownGitDir(top);
  return gitDir && commonDir(gitDir);
}

/** Plans the guard for the work tree at `top`, and for the user's global settings. */
export function guardGit(top: string, home: string): GitGuard {
  const guard: GitGuard = { writable: [], locked: [], placeholders: [] };
  const reserve = (placeholder: Placeholder): void => {
    guard.locked.push(placeholder.path);
    guard.placeholders.push(placeholder);
  };

  const lockSettings = (file: string, workTree: string, depth = 0): void => {
    guard.locked.push(file);
    const expand = (from: string, value: string): string => resolve(from, value.replace(/^~(?=\/)/, home));
    for (const value of settings(file, "hookspath")) {
      const path = expand(workTree, value);
      if (path !== workTree) reserve({ path });
    }
    for (const value of depth < MAX_INCLUDE_DEPTH ? settings(file, "path") : []) {
      const path = expand(dirname(file), value);
      if (guard.locked.includes(path)) continue;
      reserve({ path, content: "" });
      lockSettings(path, workTree, depth + 1);
    }
  };

  const guardGitDir = (gitDir: string, workTree: string): void => {
    guard.writable.push(gitDir);
    // Git dies on an empty commondir, and libgit2 takes a bare "." for an absolute path.
    reserve({ path: join(gitDir, "commondir"), content: "./\n", alwaysOurs: true });
    reserve({ path: join(gitDir, "config.worktree"), content: "", alwaysOurs: true });
    lockSettings(join(gitDir, "config.worktree"), workTree);
    reserve({ path: join(gitDir, "modules") });
    for (const module of gitDirsBelow(join(gitDir, "modules"))) {
      const checkout = configuredWorkTree(module) ?? module;
      guard.locked.push(join(checkout, ".git"));
      guardStore(module, checkout);
    }
  };

  const guardStore = (store: string, workTree: string): void => {
    guardGitDir(store, workTree);
    reserve({ path: join(store, "hooks") });
    reserve({ path: join(store, "config"), content: "" });
    lockSettings(join(store, "config"), workTree);
    for (const linked of subfolders(join(store, "worktrees"))) {
      guard.locked.push(linked);
      const pointer = pathIn(join(linked, "gitdir"));
      if (pointer) guard.locked.push(pointer);
    }
  };

  for (const name of [".gitconfig", ".config/git/config"]) lockSettings(join(home, name), top);
  if (peek(join(top, ".git"))?.isFile()) guard.locked.push(join(top, ".git"));
  const gitDir = ownGitDir(top);
  if (gitDir === undefined) return guard;
  const store = commonDir(gitDir);
  guardStore(store, top);
  if (store !== gitDir) {
    guard.locked = guard.locked.filter((path) => path !== gitDir);
    guard.locked.push(join(gitDir, "gitdir"));
    guardGitDir(gitDir, top);
  }
  return guard;
}

/**
 * A `.git` that leads elsewhere may have been left by an earlier sandboxed command, to win write access to another
 * repository. So it counts only if that repository points back.
 */
function ownGitDir(top: string): string | undefined {
  const dotGit = join(top, ".git");
  const found = peek(dotGit);
  if (found?.isDirectory()) return peek(join(dotGit, "HEAD")) ? dotGit : undefined;
  const gitDir = found?.isFile() ? pathIn(dotGit, "gitdir: ") : found && resolveLinks(dotGit);
  if (gitDir === undefined || !peek(join(gitDir, "HEAD"))) return undefined;
  const pointsBack = pathIn(join(gitDir, "gitdir")) === dotGit || configuredWorkTree(gitDir) === top;
  return pointsBack || gitDir.startsWith(`${top}/`) ? gitDir : undefined;
}

/** Goes by where the folder lies, for the same reason: `commondir` could name anything. */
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

function configuredWorkTree(gitDir: string): string | undefined {
  const value = settings(join(gitDir, "config"), "worktree").at(-1);
  return value && resolveLinks(resolve(gitDir, value));
}

function pathIn(file: string, prefix = ""): string | undefined {
  const line = textOf(file)?.trimEnd();
  return line?.startsWith(prefix) ? resolveLinks(resolve(dirname(file), line.slice(prefix.length))) : undefined;
}

/** Every value of a key in core or an include section, whatever its condition: it may come true later. */
function settings(file: string, key: string): string[] {
  const values: string[] = [];
  let section = "";
  for (const line of textOf(file)?.split("\n") ?? []) {
    const [, header, name, value = ""] =
      /^\s*(?:\[(\w+)(?:"[^"]*"|[^\]"])*\])?\s*(?:(\w+)\s*=((?:"[^"]*"|[^"#;])*))?/.exec(line) ?? [];
    section = header?.toLowerCase() ?? section;
    if (name?.toLowerCase() !== key || !/^(core|include|includeif)$/.test(section)) continue;
    values.push(value.trim().replaceAll('"', ""));
  }
  return values.filter((value) => value !== "");
}
