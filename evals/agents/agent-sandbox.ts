import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { isInside } from "@gaia/core";
import { batsFolder, TASK_VARIABLES } from "../tasks/task-sandbox.ts";
import type { Assignment } from "./agent.ts";

export const HOME = "/home/user";
export const SOCKET = "/run/model.sock";
const PROJECT = `${HOME}/project`;
const SYSTEM = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix"];
const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];
const NOBODY = "65534";

/** A path of the host to show read-only, at the same path or `at` another. */
export interface Readable {
  path: string;
  at?: string;
}

/**
 * The command that runs a program with the system, the task's folder and `readable` in sight, and only a loopback of
 * its own. Unlike in the product's sandbox, bubblewrap works inside it, which takes a writable /proc and a user who is
 * not root.
 */
export function sandboxCommand(assignment: Assignment, readable: readonly Readable[]): string[] {
  const { home, folder, temporary, server } = assignment;
  const programs = [process.execPath, dirname(batsFolder()), ...toolFolders()].map((path): Readable => ({ path }));
  const view = [
    ...SYSTEM.filter((path) => existsSync(path)).flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    ),
    ...["--dev", "/dev", "--perms", "1777", "--tmpfs", "/dev/shm", "--perms", "1777", "--tmpfs", "/var/tmp"],
    ...[...mount("--bind", temporary, "/tmp"), ...mount("--bind", home, HOME), ...mount("--bind", folder, PROJECT)],
    ...(server ? mount("--bind", server.socket, SOCKET) : []),
    ...[...programs, ...readable].flatMap(({ path, at = path }) => mount("--ro-bind", path, at)),
  ];
  const isolated = ["--unshare-all", "--die-with-parent", "--proc", "/proc", "--chdir", PROJECT, "--"];
  if (!isRoot()) return ["bwrap", ...view, ...isolated];
  // Root lays out the view first, since the other user may have no way to these paths.
  const keep = ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"];
  return [
    ...["bwrap", "--die-with-parent", ...keep, ...view, "--bind", "/proc", "/proc", "--"],
    ...["setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups", "--inh-caps=-all"],
    ...["bwrap", "--dev-bind", "/", "/", ...isolated],
  ];
}

/** The environment inside, which has nothing of the user's. */
export function sandboxVariables(): Record<string, string> {
  const path = [batsFolder(), ...toolFolders(), ...SYSTEM_PATH, dirname(process.execPath)];
  return { ...TASK_VARIABLES, HOME, SHELL: "/bin/bash", PATH: [...new Set(path)].join(":") };
}

/** Under root, gives the attempt's files to the sandbox's user, and returns the way to take them back. */
export function lendFiles({ home, folder, temporary, server }: Assignment): () => void {
  const giveTo = (user: string): void => {
    const paths = [home, folder, temporary, ...(server ? [server.socket] : [])];
    if (isRoot()) execFileSync("chown", ["-hRP", `${user}:${user}`, ...paths]);
  };
  giveTo(NOBODY);
  return () => giveTo("0");
}

/** The folders that bubblewrap makes unasked above a mount are closed to other users. */
function mount(how: string, path: string, at: string): string[] {
  return ["--perms", "0755", "--dir", dirname(at), how, path, at];
}

/** Where the user keeps bubblewrap and ShellCheck, if not with the system's programs. */
function toolFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(":");
  return ["bwrap", "shellcheck"]
    .flatMap((name) => folders.map((folder) => `${folder}/${name}`).find((path) => existsSync(path)) ?? [])
    .map((path) => dirname(realpathSync(path)))
    .filter((folder) => !SYSTEM.some((system) => isInside(system, folder)));
}

function isRoot(): boolean {
  return process.getuid?.() === 0;
}
