import { fallBackTo, isInside, type Workspace } from "@gaia/core";
import { dirname, join, resolve } from "@gaia/core/path";
import { mustRun } from "./must-run.ts";

/** `./a.sh`, `../a.sh`, `bin/a` and `a.sh` as whole words; not the tail of `$dir/../a.sh`. */
const RELATIVE_PATH = /(?<=^|[\s"'=(]|\$PWD\/|\$\(pwd\)\/)(?:[\w.-]+(?:\/[\p{L}\w.+-]+)+|[\w-]+\.(?:ba)?sh\b)/gmu;
const MAX_PATHS = 100;

export interface FolderChoice {
  /** The test file's text. */
  text: string;
  /** Folders of the copy, the likeliest first. */
  candidates: string[];
  /** The top of the copy. */
  top: string;
  signal: AbortSignal;
}

/**
 * BATS leaves the working folder to its caller, so tests assume one. This picks the one from which their relative
 * paths exist, and links in what they expect from another. `borrowed` names those paths.
 */
export async function chooseWorkingFolder(
  workspace: Workspace,
  { text, candidates, top, signal }: FolderChoice,
): Promise<{ cwd: string; borrowed: string[] }> {
  const code = text.replace(/^\s*(#|load\s).*$/gm, "");
  const paths = [...new Set(code.match(RELATIVE_PATH))].slice(0, MAX_PATHS);
  const exists = async (path: string): Promise<boolean> =>
    isInside(top, path) && (await workspace.stat(path).catch(fallBackTo(undefined))) !== undefined;
  const views: { folder: string; found: string[]; score: number }[] = [];
  for (const folder of new Set(candidates)) {
    if (!(await exists(folder))) continue;
    const present = await Promise.all(paths.map((path) => exists(resolve(folder, path))));
    const found = paths.filter((_, index) => present[index]);
    // A path that goes up cannot be linked in, so it decides.
    const score = found.reduce((sum, path) => sum + (path.startsWith("../") ? MAX_PATHS : 1), 0);
    views.push({ folder, found, score });
  }
  const [best, ...others] = views.toSorted((a, b) => b.score - a.score);
  const cwd = best?.folder ?? top;
  const borrowed: string[] = [];
  for (const { folder, found } of others) {
    for (const path of found) {
      const link = join(cwd, path);
      if (!isInside(cwd, link) || (await workspace.stat(link, { followLinks: false }))) continue;
      await mustRun(workspace, ["mkdir", "-p", dirname(link)], signal);
      await mustRun(workspace, ["ln", "-s", join(folder, path), link], signal);
      borrowed.push(path);
    }
  }
  return { cwd, borrowed };
}
