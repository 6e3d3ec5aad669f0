import { delimiter, isAbsolute } from "node:path";
import { type Environment, findProgram, findProjectRoot, homeFolder, isInside, type Workspace } from "@gaia/core";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/(s?bin|lib|libexec|Cellar)(\/|$)/;
/** Variables that make a shell or ShellCheck run or print something else. */
const STEERING = /^(BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|SHELLCHECK_OPTS|MANOPT|MANROFFOPT)$/;

/** The programs that a tool may run unasked: those on the PATH that are not the project's own files. */
export interface InstalledPrograms {
  /** An environment whose PATH leaves the project out, since these programs start others. */
  env: Environment;
  find(name: string): Promise<string | undefined>;
}

/** Unlike `findProgram`, this passes over `node_modules/.bin`, a virtualenv in the project and links into it. */
export async function installedPrograms(workspace: Workspace): Promise<InstalledPrograms> {
  const project = await findProjectRoot(workspace);
  // Someone who starts in their home folder, or above it, has no project.
  const isProject = !isInside(project, homeFolder(workspace));
  const trusted = async (path: string): Promise<boolean> => {
    const real = await workspace.realPath(path).catch(() => undefined);
    return real !== undefined && (!isProject || SYSTEM_FOLDER.test(real) || !isInside(project, real));
  };
  const absolute = (workspace.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const verdicts = await Promise.all(absolute.map(trusted));
  const folders = absolute.filter((_, index) => verdicts[index]);
  const kept = Object.entries(workspace.env).filter(([name]) => !STEERING.test(name));
  // An empty PATH would mean the current folder.
  const env = { ...Object.fromEntries(kept), PATH: folders.join(delimiter) || "/nonexistent" };
  const view: Pick<Workspace, "env" | "stat"> = { env, stat: (path) => workspace.stat(path) };
  return { env, find: (name) => findProgram(view, name, trusted) };
}
