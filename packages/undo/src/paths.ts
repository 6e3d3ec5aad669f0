// Every path here is absolute and as the workspace spells it, except that Windows's backslashes become slashes.

/** A workspace's path in the spelling that is stored. */
export function storedPath(path: string, platform: NodeJS.Platform): string {
  const slashed = platform === "win32" ? path.replaceAll("\\", "/") : path;
  return isTop(slashed) ? slashed : slashed.replace(/(.)\/+$/s, "$1");
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The top of a file system is its own parent. */
export function parentOf(path: string): string {
  const withSlash = path.slice(0, path.lastIndexOf("/") + 1);
  return isTop(withSlash) ? withSlash : withSlash.slice(0, -1);
}

/** The folders above a path, the nearest first. */
export function ancestorsOf(path: string): string[] {
  const found: string[] = [];
  for (let [at, up] = [path, parentOf(path)]; up !== at && up !== ""; [at, up] = [up, parentOf(up)]) found.push(up);
  return found;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(childOf(folder, ""));
}

/** Sorts parents before their children. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

/** The `.git` that a path is or lies in, if any. Some file systems ignore case. */
export function gitDataOf(path: string): string | undefined {
  return /^.*?\/\.git(?=\/|$)/is.exec(path)?.[0];
}

function isTop(path: string): boolean {
  return /^(?:[A-Za-z]:)?\/$/.test(path);
}
