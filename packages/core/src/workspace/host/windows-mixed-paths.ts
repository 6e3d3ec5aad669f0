import { posix, win32 } from "node:path";

/** The part of `node:path` that works on a workspace's paths. */
export type PathFunctions = Pick<
  typeof posix,
  "basename" | "dirname" | "extname" | "isAbsolute" | "join" | "parse" | "relative" | "resolve"
>;

/**
 * Windows meets two kinds of path: its own, which start with a drive or a share, and those of a target, which start
 * with a slash. Each is handled by its own rules. A relative result has forward slashes, which bash can read too.
 */
export const mixedPaths: PathFunctions = {
  basename: (path, suffix) => rulesFor(path).basename(path, suffix),
  dirname: (path) => rulesFor(path).dirname(path),
  extname: (path) => rulesFor(path).extname(path),
  isAbsolute: win32.isAbsolute,
  join: (...parts) => {
    const first = parts.find(Boolean) ?? "";
    if (isOfTarget(first)) return posix.join(...parts);
    return win32.isAbsolute(first) ? win32.join(...parts) : slashed(win32.join(...parts));
  },
  parse: (path) => rulesFor(path).parse(path),
  relative: (from, to) =>
    isOfTarget(from) && isOfTarget(to) ? posix.relative(from, to) : slashed(win32.relative(from, to)),
  resolve: (...parts) => rulesFor(parts[0] ?? "").resolve(...parts),
};

function isOfTarget(path: string): boolean {
  return path.startsWith("/");
}

function rulesFor(path: string): typeof posix {
  return isOfTarget(path) ? posix : win32;
}

function slashed(path: string): string {
  return path.replaceAll("\\", "/");
}
