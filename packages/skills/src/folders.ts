import { fallBackTo, findProjectRoot, homeFolder, type Workspace } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";

const OWNERS = [".agents", ".gaia", ".claude"];

/** The standard places for skills, nearest first, whether or not they exist. */
export async function skillFolders(workspace: Workspace): Promise<string[]> {
  return [...(await projectSkillFolders(workspace)), ...personalSkillFolders(workspace)];
}

/** The places for the user's own skills, in the home folder. */
export function personalSkillFolders(workspace: Workspace): string[] {
  return under(homeFolder(workspace));
}

/** The places from the working folder up to the repository's root. The home folder is never one of them. */
export async function projectSkillFolders(workspace: Workspace): Promise<string[]> {
  const given = homeFolder(workspace);
  const [project, home] = await Promise.all([
    findProjectRoot(workspace),
    workspace.realPath(given).catch(fallBackTo(given)),
  ]);
  const bases = [workspace.root];
  for (let folder = workspace.root; folder !== project; folder = dirname(folder)) bases.push(dirname(folder));
  return bases.filter((base) => base !== home).flatMap(under);
}

function under(base: string): string[] {
  return OWNERS.map((owner) => join(base, owner, "skills"));
}
