import { ReadPolicy, type Workspace } from "@gaia/core";
import { dirname } from "@gaia/core/path";
import { projectSkillFolders } from "./folders.ts";

/** Says why a path is not to be used, going by where its links lead. Undefined if it may be. */
export type LinkCheck = (path: string) => Promise<string | undefined>;

/**
 * The check for the files of the skill in `folder`. A project is untrusted, so its skills' links must stay inside it.
 * Those of the user's own skills may lead anywhere but to credentials.
 */
export async function linkCheckFor(workspace: Workspace, folder: string): Promise<LinkCheck> {
  const [policy, ofProject] = await Promise.all([ReadPolicy.open(workspace), projectSkillFolders(workspace)]);
  if (ofProject.includes(dirname(folder))) return (path) => policy.linkProblem(path);
  return async (path) => {
    const isLink = (await workspace.stat(path, { followLinks: false }))?.kind === "symlink";
    return isLink && (await policy.restriction(path))?.credentials ? policy.linkProblem(path) : undefined;
  };
}
