import { delimiter, isAbsolute } from "node:path";
import { findProgram, findProjectRoot, homeFolder, isInside } from "./lookups.ts";
import type { Environment, Workspace } from "./workspace.ts";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/(s?bin|lib|libexec|Cellar)(\/|$)/;
/** `npm run` puts this folder of every parent on the PATH, so it can belong to a project above ours. */
const PACKAGE_BIN = /[\\/]node_modules[\\/]\.bin([\\/]|$)/;
/** Variables that make a shell or ShellCheck run or print something else. */
const STEERING = /^(BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|SHELLCHECK_OPTS|MANOPT|MANROFFOPT)$/;

/** The programs that a tool may run unasked: those on the PATH that are not the project's own files. */
export interface InstalledPrograms {
  /** An environment whose PATH leaves the project out, since these programs start others. */
  env: Environment;
  find(name: string): Promise<string | undefined>;
}

/**
 * Unlike `findProgram`, this passes over `node_modules/.bin`, a virtualenv in the project and links into it. Folders
 * in the home folder come last, so that the user's own `~/bin/uname` never stands in for the system's.
 */
export async function installedPrograms(workspace: Workspace): Promise<InstalledPrograms> {
  const project = await findProjectRoot(workspace);
  const home = homeFolder(workspace);
  // Someone who starts in their home folder, or above it, has no project.
  const isProject = !isInside(project, home);
  const trusted = async (path: string): Promise<boolean> => {
    const real = PACKAGE_BIN.test(path) ? undefined : await workspace.realPath(path).catch(() => undefined);
    return real !== undefined && (!isProject || SYSTEM_FOLDER.test(real) || !isInside(project, real));
  };
  const absolute = (workspace.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const verdicts = await Promise.all(absolute.map(trusted));
  const isPersonal = (folder: string): boolean => isInside(home, folder) && !SYSTEM_FOLDER.test(folder);
  const folders = absolute
    .filter((_, index) => verdicts[index])
    .sort((a, b) => Number(isPersonal(a)) - Number(isPersonal(b)));
  const kept = Object.entries(workspace.env).filter(([name]) => !STEERING.test(name));
  // An empty PATH would mean the current folder.
  const env = { ...Object.fromEntries(kept), PATH: folders.join(delimiter) || "/nonexistent" };
  const view: Pick<Workspace, "env" | "stat"> = { env, stat: (path) => workspace.stat(path) };
  return { env, find: (name) => findProgram(view, name, trusted) };
}
