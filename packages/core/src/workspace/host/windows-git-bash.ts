// Git's installer puts only git itself on the PATH. Its bash, sed, find and the rest lie in `usr\bin`.
import { existsSync } from "node:fs";
import { win32 } from "node:path";
import type { Environment, Workspace } from "../workspace.ts";
import type { GitBash } from "./windows-paths.ts";

type Exists = (path: string) => boolean;

/** Where Git keeps the programs that are built for Windows itself, by the value of MSYSTEM that goes with each. */
const NATIVE_FOLDERS = { MINGW64: "mingw64", CLANGARM64: "clangarm64", MINGW32: "mingw32" };
/** The folders of an installation that people put on the PATH. */
const INSIDE_GIT = /[\\/](cmd|((usr|mingw\d\d|clangarm64|ucrt64)[\\/])?bin)[\\/]?$/i;
/** Scoop puts a launcher for git on the PATH, and the installation beside that. */
const SCOOP_SHIMS = /[\\/]shims[\\/]?$/i;
const ON_DRIVE = /^[a-z]:/i;
const WINDOWS_SSH = /\\System32\\OpenSSH\\?$/i;
/** Variables that we read or set by name. Windows ignores the case of a name, but a copy of its environment does not. */
const USUAL_NAMES = /^(PATH|PATHEXT|HOME|USERPROFILE|TE?MP)$/i;

const installations = new WeakMap<Environment, GitBash | undefined>();

/** The Git Bash in which a workspace's commands run. Undefined on other systems, and on a Windows without Git. */
export function gitBashOf({ system, env }: Pick<Workspace, "system" | "env">): GitBash | undefined {
  if (system.platform !== "win32") return undefined;
  if (!installations.has(env)) installations.set(env, findGitBash(env));
  return installations.get(env);
}

/** The path of one of the programs that come with Git Bash. */
export function gitBashProgram({ root }: Pick<GitBash, "root">, name: string): string {
  return win32.join(root, "usr", "bin", `${name}.exe`);
}

/** Looks beside the PATH's folders, then where Git's installer puts it. WSL's bash.exe is no part of such a tree. */
export function findGitBash(env: Environment, exists: Exists = existsSync): GitBash | undefined {
  const nearPath = pathFolders(env).flatMap((folder) => {
    if (SCOOP_SHIMS.test(folder)) return win32.join(folder, "..", "apps", "git", "current");
    return INSIDE_GIT.test(folder) ? folder.replace(INSIDE_GIT, "") : [];
  });
  const installed = Object.entries({ ProgramFiles: "Git", LOCALAPPDATA: "Programs\\Git" }).flatMap(([name, below]) => {
    const folder = variable(env, name);
    return folder ? win32.join(folder, below) : [];
  });
  const root = [...nearPath, ...installed].find((each) => exists(gitBashProgram({ root: each }, "bash")));
  if (root === undefined) return undefined;
  const temporary = variable(env, "TMP") || variable(env, "TEMP") || win32.join(root, "tmp");
  return { root: win32.resolve(root), temporary: win32.resolve(temporary) };
}

/** The environment that a Git Bash window would have, so that starting from PowerShell or cmd.exe makes no difference. */
export function windowsEnvironment(given: Environment, exists: Exists = existsSync): Environment {
  const env: Record<string, string | undefined> = {};
  for (const [name, value] of Object.entries(given)) env[USUAL_NAMES.test(name) ? name.toUpperCase() : name] = value;
  const gitBash = findGitBash(env, exists);
  if (!gitBash) return env;
  const bin = (folder: string): string => win32.join(gitBash.root, folder, "bin");
  const [system = "MSYS", native] = Object.entries(NATIVE_FOLDERS).find(([, folder]) => exists(bin(folder))) ?? [];
  const folders = pathFolders(env);
  if (!folders.some((folder) => win32.relative(folder, bin("usr")) === "")) {
    // Git's find and sort must come before Windows's. Windows's ssh stays first, as only it can use Windows's key agent.
    const first = [...folders.filter((folder) => WINDOWS_SSH.test(folder)), native && bin(native), bin("usr")];
    env.PATH = [...first, env.PATH].filter(Boolean).join(";");
  }
  return { ...env, HOME: env.HOME || env.USERPROFILE, MSYSTEM: env.MSYSTEM || system };
}

/**
 * The arguments and options with which to spawn a program. Those of Git Bash expand wildcards, braces and single quotes
 * in their command line, which Node's quoting leaves bare. Any other program's arguments stay as they are.
 */
export function spawnArguments(
  program: string,
  args: readonly string[],
  exists: Exists = existsSync,
): { args: readonly string[]; argv0?: string; windowsVerbatimArguments?: true } {
  if (!ON_DRIVE.test(program) || !exists(win32.join(program, "..", "msys-2.0.dll"))) return { args };
  return { args: args.map(quoteForGitBash), argv0: `"${program}"`, windowsVerbatimArguments: true };
}

function quoteForGitBash(arg: string): string {
  if (!ON_DRIVE.test(arg)) return `"${arg.replace(/["\\]/g, "\\$&")}"`;
  // In an argument that starts with a drive, a backslash escapes nothing, but one before a quote still hides it.
  return `"${arg.replace(/\\+(?="|$)/g, "/").replaceAll('"', `"'"'"`)}"`;
}

function pathFolders(env: Environment): string[] {
  return (variable(env, "PATH") ?? "").split(";").filter((folder) => /^([a-z]:|\\)[\\/]/i.test(folder));
}

function variable(env: Environment, name: string): string | undefined {
  return Object.entries(env).find(([each]) => each.toUpperCase() === name.toUpperCase())?.[1];
}
