import { fallBackTo, homeFolder, isInside, looksBinary, readBytes } from "@gaia/core";
import { delimiterOf, relative, resolve } from "@gaia/core/path";
import { pathFrom } from "./shell-paths.ts";
import type { ShellView } from "./shell-view.ts";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/(s?bin|lib|libexec|Cellar)\//;
/** Where only a package manager puts scripts. */
const PACKAGED = /^(\/usr)?\/(s?bin|lib\w*|share)\/|^\/(nix\/store|snap)\/|\/(Cellar|lib\/node_modules)\//;

/** The file that a program's name leads to. */
export interface ProgramFile {
  path: string;
  /**
   * `packaged` is a compiled program or a package's script, and `script` any other script of the system's. `project`
   * is a file of the project. `other` is the user's own script, or lies in a folder that was not on the first PATH.
   */
  origin: "packaged" | "script" | "project" | "other";
}

/** Finds a program as the shell would from a folder. Undefined if there is none. */
export async function programFile(
  name: string,
  folder: string | undefined,
  view: ShellView,
): Promise<ProgramFile | undefined> {
  const { gitBash, workspace } = view;
  for (const entry of name.includes("/") ? [""] : pathEntries(view)) {
    const written = entry === "" ? name : `${entry.replace(/^~(?=\/|$)/, view.home)}/${name}`;
    const located = pathFrom(folder, written, view);
    if (located === undefined) return { path: written, origin: "other" };
    // Windows has no execute bit. There, bash also tries the name with `.exe`.
    for (const path of gitBash ? [located, `${located}.exe`] : [resolve(located)]) {
      const found = await workspace.stat(path).catch(fallBackTo(undefined));
      if (found?.kind === "file" && (gitBash || found.mode & 0o111))
        return { path, origin: await originOf(path, view) };
    }
  }
  return undefined;
}

/** Git Bash is given a PATH as Windows writes it, and reports it back with its own spelling and with colons. */
function pathEntries({ env: { PATH = "" }, gitBash }: ShellView): string[] {
  return gitBash && /;|^[a-z]:\\/i.test(PATH) ? PATH.split(";").filter(Boolean) : PATH.split(":");
}

async function originOf(path: string, { workspace, project, installed }: ShellView): Promise<ProgramFile["origin"]> {
  const home = homeFolder(workspace);
  const real = await workspace.realPath(path);
  // Someone who starts in their home folder, or above it, has no project.
  const inProject = (file: string): boolean =>
    !isInside(project, home) && !SYSTEM_FOLDER.test(file) && isInside(project, file);
  if (inProject(path) || inProject(real)) return "project";
  const onPath = (installed.env.PATH ?? "")
    .split(delimiterOf(workspace))
    .some((entry) => relative(entry, resolve(path, "..")) === "");
  if (!onPath && !/^(\/usr)?\/s?bin\/[^/]+$/.test(path)) return "other";
  if (PACKAGED.test(real)) return "packaged";
  const start = await readBytes(workspace, real, 512).catch(fallBackTo(undefined));
  if (start && looksBinary(start.bytes)) return "packaged";
  return isInside(await workspace.realPath(home).catch(fallBackTo(home)), real) ? "other" : "script";
}
