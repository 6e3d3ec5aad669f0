import { delimiter } from "node:path";
import { findProgram, HostWorkspace, installedPrograms, isInside } from "@gaia/core";
import { peek, resolveLinks } from "./host-paths.ts";

export const SYSTEM_SEARCH_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

/**
 * The real path of a program to run outside the sandbox. It is never one that the project or a command could have put
 * there.
 */
export async function findHostProgram(name: string, root: string, searchPath: string): Promise<string | undefined> {
  let env = { HOME: process.env.HOME, PATH: searchPath };
  // `root` may be a temporary copy, as for a test run. The project is then where this process works.
  for (const folder of [root, "/proc/self/cwd"].map(resolveLinks).filter((each) => peek(each)?.isDirectory())) {
    env = { ...env, PATH: (await installedPrograms(new HostWorkspace({ root: folder, env }))).env.PATH ?? "" };
  }
  const isSystem = (folder: string): number => Number(SYSTEM_SEARCH_PATH.split(delimiter).includes(folder));
  const folders = env.PATH.split(delimiter).sort((a, b) => isSystem(b) - isSystem(a));
  const host = new HostWorkspace({ root: "/", env: { PATH: folders.join(delimiter) } });
  // `installedPrograms` trusts a home folder, but commands can write in it if it is the sandbox's root.
  const found = await findProgram(
    host,
    name,
    async (path) => !isInside(root, path) && !isInside(root, resolveLinks(path)),
  );
  return found && resolveLinks(found);
}

/** A git to read settings with. The user's later commands may find one even if this PATH has none. */
export function findGit(root: string, searchPath = ""): Promise<string | undefined> {
  return findHostProgram("git", root, `${searchPath}${delimiter}${SYSTEM_SEARCH_PATH}`);
}
