import { dirname, join } from "node:path";
import { findProjectRoot, homeFolder, type Workspace } from "@gaia/core";

const OWNERS = [".agents", ".gaia", ".claude"];

/** The standard places for skills, nearest first, whether or not they exist. */
export async function skillFolders(workspace: Workspace): Promise<string[]> {
  const project = await findProjectRoot(workspace);
  const bases = [workspace.root];
  for (let folder = workspace.root; folder !== project; folder = dirname(folder)) bases.push(dirname(folder));
  bases.push(homeFolder(workspace));
  return [...new Set(bases)].flatMap((base) => OWNERS.map((owner) => join(base, owner, "skills")));
}
