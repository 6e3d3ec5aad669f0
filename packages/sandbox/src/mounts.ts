import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "@gaia/core";
import { peek, resolveLinks } from "./host-paths.ts";
import { routeTo } from "./route.ts";

/** How one path looks from the inside. The deepest rule wins, and of two for one path, the later. */
export type Mount =
  /** `write`: the host's, writable. `lock`: read-only within that. `show`: read-only where it would be out of sight. */
  | { kind: "write" | "lock" | "show"; path: string }
  /** Empty and read-only. A `closed` file cannot be opened, so that git never takes it for one that was emptied. */
  | { kind: "hide"; path: string; closed?: boolean }
  /** `cache`: a folder of the sandbox's own in the hidden home. `copy`: a read-only file in place of the host's. */
  | { kind: "cache" | "copy"; path: string; source: string }
  /** A read-only file in place of one that holds a secret, wherever that is in sight. */
  | { kind: "mask"; path: string; source: string }
  /** `private`: a folder of the sandbox's own. `link`: a link to `source`, where the host's is out of sight. */
  | { kind: "private" | "link"; path: string; source: string }
  /** The host's, with all changes going to `upper`. */
  | { kind: "overlay"; path: string; upper: string; work: string }
  /** Made anew by bubblewrap and left read-only, like `/dev` and `/proc`. */
  | { kind: "system"; path: string; args: string[] };

/** Files to lay over hidden ones. */
export interface Covers {
  empty: string;
  closed: string;
}

/** What it takes to reach a path: its real place, and each link on the way there. */
export function mountsToShow(path: string): Mount[] {
  return [{ kind: "show", path: resolveLinks(resolve(path)) }, ...linksTo(path)];
}

export function linksTo(given: string): Mount[] {
  return (routeTo(resolve(given))?.links ?? []).map(({ path, target }) => ({ kind: "link", path, source: target }));
}

/** The mounts that make a difference, outermost first, with what is needed to keep them in their places. */
export function arrange(wanted: readonly Mount[]): Mount[] {
  const mounts: Mount[] = [];
  const unique = [...new Map(wanted.map((mount) => [mount.path, mount])).values()];
  for (const mount of unique.sort((a, b) => a.path.length - b.path.length)) {
    const outer = mounts.findLast(({ path }) => isInside(path, mount.path));
    if (!matters(mount, outer)) continue;
    const between = outer ? foldersBetween(outer.path, mount.path) : [];
    // A mount point cannot be renamed. Any other folder could be, or swapped for a link before the next launch.
    if (outer?.kind === "write") mounts.push(...between.map((path): Mount => ({ kind: "write", path })));
    if (isOwnFolder(outer) && between[0]) mounts.push({ kind: "system", path: between[0], args: ["--tmpfs"] });
    mounts.push(mount);
  }
  return mounts;
}

/** The bubblewrap arguments for arranged mounts. */
export function mountArguments(mounts: readonly Mount[], covers: Covers): string[] {
  const args = ["--ro-bind", "/", "/"];
  // Last, since deeper mount points must be made in them first.
  const sealed: string[] = [];
  for (const mount of mounts) {
    const { kind, path } = mount;
    if (kind === "private" || kind === "cache") args.push("--bind", mount.source, path);
    else if (kind === "copy" || kind === "mask") args.push("--ro-bind", mount.source, path);
    else if (kind === "link") args.push("--symlink", mount.source, path);
    else if (kind === "overlay") args.push("--overlay-src", path, "--overlay", mount.upper, mount.work, path);
    else if (kind === "system") {
      args.push(...mount.args, path);
      sealed.push("--remount-ro", path);
    } else if (!isPlain(path)) continue;
    else if (kind !== "hide") args.push(kind === "write" ? "--bind" : "--ro-bind", path, path);
    else if (!peek(path)?.isDirectory()) args.push("--ro-bind", mount.closed ? covers.closed : covers.empty, path);
    else {
      args.push("--tmpfs", path);
      sealed.push("--remount-ro", path);
    }
  }
  return [...args, ...sealed];
}

function matters(mount: Mount, outer: Mount | undefined): boolean {
  const outOfSight = outer?.kind === "hide" || outer?.kind === "system" || isOwnFolder(outer);
  switch (mount.kind) {
    case "show":
      return outOfSight && isPlain(mount.path);
    case "link":
      // A link directly in a private folder would outlast the launch, and block the next one.
      return outOfSight && !(isOwnFolder(outer) && outer?.path === dirname(mount.path));
    case "cache":
    case "copy":
      // A home folder that the caller has made readable shows as it is.
      return outOfSight || (outer !== undefined && /^(write|overlay)$/.test(outer.kind) && isPlain(mount.path));
    case "hide":
    case "mask":
      return !outOfSight && outer?.kind !== "link" && isPlain(mount.path);
    case "lock":
      return outer?.kind === "write" && isPlain(mount.path);
    default:
      return true;
  }
}

function isOwnFolder(mount: Mount | undefined): boolean {
  return mount?.kind === "private" || mount?.kind === "cache";
}

/** Whether the path exists and holds no link, which a mount would follow. */
function isPlain(path: string): boolean {
  return peek(path)?.isSymbolicLink() === false && resolveLinks(path) === path;
}

function foldersBetween(outer: string, inner: string): string[] {
  const names = relative(outer, inner).split(sep).slice(0, -1);
  return names.map((_, index) => join(outer, ...names.slice(0, index + 1)));
}
