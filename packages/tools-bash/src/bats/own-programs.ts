import { installedPrograms, type Workspace } from "@gaia/core";
import { delimiterOf } from "@gaia/core/path";
import { mustRun } from "./must-run.ts";

/** What BATS starts by name for its own work. */
const NEEDED =
  `basename bash cat cp cut date dirname env find flock getconf greadlink grep head ln ls mkdir mktemp mv nl
  pkill ps readlink rm rmdir sed sh sleep sort tail tee touch tput tr uname uniq wc`.split(/\s+/);

/**
 * The PATH for a run: the user's, since tests need the project's programs, behind a new `folder` of links that keep the
 * project from standing in for those that BATS itself needs.
 */
export async function pathForBats(workspace: Workspace, folder: string, signal: AbortSignal): Promise<string> {
  const given = workspace.env.PATH ?? "";
  // There, `ln` makes copies, which cannot find their libraries.
  if (workspace.system.platform === "win32") return given;
  const { find } = await installedPrograms(workspace);
  const found = await Promise.all(NEEDED.map((name) => find(name)));
  await mustRun(workspace, ["mkdir", folder], signal);
  await mustRun(workspace, ["ln", "-s", ...found.filter((path) => path !== undefined), folder], signal);
  return folder + delimiterOf(workspace) + given;
}
