import { fallBackTo } from "./file-errors.ts";
import { gitBashOf } from "./host/windows-git-bash.ts";
import { findProgram, isInside, parentsOf, realHomeFolder, repositoriesAmong } from "./lookups.ts";
import { delimiterOf, dirname, isAbsolute } from "./path.ts";
import type { Environment, Workspace } from "./workspace.ts";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/(s?bin|lib|libexec|Cellar)(?=\/|$)/;
/** `npm run` puts this folder of every parent on the PATH, so it can belong to a project above ours. */
const PACKAGE_BIN = /[\\/]node_modules[\\/]\.bin([\\/]|$)/;
/** Variables that make a shell, an interpreter or ShellCheck run or print something else. */
const CHANGES_WHAT_RUNS =
  /^(BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|SHELLCHECK_OPTS|MANOPT|MANROFFOPT|NODE_OPTIONS|PERL5OPT|RUBYOPT)$/;
/** Variables that list the places from which a program loads code. */
const LOADED_FROM =
  /^(LD_(PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w*(PATH|LIBRARIES)|GCONV_PATH|PYTHONPATH|PERL5?LIB|RUBYLIB|NODE_PATH)$/;

/** The programs that a tool may run unasked: those on the PATH that are not the project's own files. */
export interface InstalledPrograms {
  /** An environment whose PATH and library paths leave the project out, since these programs start others. */
  env: Environment;
  find(name: string): Promise<string | undefined>;
  /** Whether a path is absolute, and neither lies in the project nor leads there. */
  trusts(path: string): Promise<boolean>;
}

/**
 * For a remote machine the result is cached, since looking again would add several round trips to most calls. For this
 * machine it is shared only while the lookup is running, as when several tools check for their programs at once.
 */
const remembered = new WeakMap<Workspace, Promise<InstalledPrograms>>();

/**
 * Unlike `findProgram`, this passes over `node_modules/.bin`, a virtualenv in the project and links into it. Folders
 * in the home folder come last, so that the user's own `~/bin/uname` never stands in for the system's.
 */
export async function installedPrograms(workspace: Workspace): Promise<InstalledPrograms> {
  const known = remembered.get(workspace);
  if (known) return known;
  const isHere = workspace.target === undefined;
  const programs = isHere ? readPath(workspace) : readPath(workspace).then(rememberingFinds);
  const forget = (): void => void remembered.delete(workspace);
  remembered.set(workspace, programs);
  programs.then(isHere ? forget : undefined, forget);
  return programs;
}

/** A program that is missing is looked for again, since the user may install it. */
function rememberingFinds(programs: InstalledPrograms): InstalledPrograms {
  const found = new Map<string, string | undefined>();
  const find = async (name: string): Promise<string | undefined> => {
    found.set(name, found.get(name) ?? (await programs.find(name)));
    return found.get(name);
  };
  return { ...programs, find };
}

async function readPath(workspace: Workspace): Promise<InstalledPrograms> {
  const resolved = (path: string): Promise<string | undefined> => workspace.realPath(path).catch(fallBackTo(undefined));
  const delimiter = delimiterOf(workspace);
  const given = (workspace.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const [home, repositories, realFolders] = await Promise.all([
    realHomeFolder(workspace),
    repositoriesAmong(workspace, [workspace.root, ...parentsOf(workspace.root)]),
    Promise.all(given.map(resolved)),
  ]);
  // The outermost repository below the home folder, since the parent of a submodule is no more trusted than the
  // submodule.
  const project =
    repositories.findLast((folder) => !isInside(folder, home) && folder !== dirname(folder)) ?? workspace.root;
  const isInProject = (path: string): boolean => {
    // What a confined command can replace must never be started outside the sandbox.
    if (workspace.confined && isInside(workspace.root, path)) return true;
    // Someone who starts in their home folder or in /usr, or above those, has no project.
    const system = SYSTEM_FOLDER.exec(path)?.[0];
    if (isInside(project, home) || (system !== undefined && isInside(project, system))) return false;
    return isInside(project, path);
  };
  const isTrusted = (path: string, real: string | undefined): boolean =>
    real !== undefined && !PACKAGE_BIN.test(path) && !isInProject(path) && !isInProject(real);
  const trusts = async (path: string): Promise<boolean> => isAbsolute(path) && isTrusted(path, await resolved(path));
  const trusted = async (list = ""): Promise<string[]> => {
    const paths = list.split(delimiter);
    const verdicts = await Promise.all(paths.map(trusts));
    return paths.filter((_, index) => verdicts[index]);
  };

  const folders = given.filter((folder, index) => isTrusted(folder, realFolders[index]));
  // Git for Windows can be installed in the home folder, and its programs are the system's all the same.
  const gitBash = gitBashOf(workspace);
  const personal = given.filter((folder, index) => {
    const real = realFolders[index] ?? home;
    if (gitBash && isInside(gitBash.root, folder)) return false;
    return folders.includes(folder) && isInside(home, real) && !SYSTEM_FOLDER.test(real);
  });
  const env: Record<string, string | undefined> = {};
  for (const [name, value] of Object.entries(workspace.env)) {
    const kept = LOADED_FROM.test(name) ? (await trusted(value)).join(delimiter) || undefined : value;
    if (kept !== undefined && !CHANGES_WHAT_RUNS.test(name)) env[name] = kept;
  }
  // An empty PATH would mean the current folder.
  env.PATH = [...folders.filter((folder) => !personal.includes(folder)), ...personal].join(delimiter) || "/nonexistent";
  return { env, trusts, find: (name) => findProgram(workspace, name, trusts, env) };
}
