// Use this in place of `node:path` for any path that may be a target's. On Linux and macOS the two are the same. On
// Windows, `node:path` would turn a target's `/srv/app` into `C:\srv\app`.
import native from "node:path";
import { mixedPaths, type PathFunctions } from "./host/windows-mixed-paths.ts";
import type { Workspace } from "./workspace.ts";

const paths: PathFunctions = native.sep === "/" ? native : mixedPaths;

export const basename: PathFunctions["basename"] = paths.basename;
export const dirname: PathFunctions["dirname"] = paths.dirname;
export const extname: PathFunctions["extname"] = paths.extname;
export const isAbsolute: PathFunctions["isAbsolute"] = paths.isAbsolute;
export const join: PathFunctions["join"] = paths.join;
export const parse: PathFunctions["parse"] = paths.parse;
/** The result has forward slashes on every system. */
export const relative: PathFunctions["relative"] = paths.relative;
export const resolve: PathFunctions["resolve"] = paths.resolve;

/** What stands between the folders of a PATH on a workspace's machine. */
export function delimiterOf({ system }: Pick<Workspace, "system">): string {
  return system.platform === "win32" ? ";" : ":";
}
