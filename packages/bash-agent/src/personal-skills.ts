import { basename, dirname } from "node:path";
import { homeFolder, isInside, ReadPolicy, type Workspace } from "@gaia/core";
import { personalSkillFolders, type Skill } from "@gaia/skills";

/** The rules under which the files of the user's own skills are read unasked, although they lie in the home folder. */
export async function skillRules(workspace: Workspace, skills: readonly Skill[]): Promise<string[]> {
  const places = (await Promise.all(skills.map((skill) => placesOf(workspace, skill)))).flat();
  if (places.length === 0) return [];
  const policy = await ReadPolicy.open(workspace);
  const restrictions = await Promise.all(places.map((place) => policy.restriction(place)));
  return restrictions.flatMap((each) => (each && !each.credentials ? each.scope.slice(0, 1) : []));
}

/** Where the files of one of the user's own skills lie. Dotfile managers link either its folder or each file. */
async function placesOf(workspace: Workspace, { folder, path }: Skill): Promise<string[]> {
  if (!personalSkillFolders(workspace).includes(dirname(folder))) return [];
  const real = (each: string): Promise<string> => workspace.realPath(each).catch(() => each);
  const [home, file] = await Promise.all([real(homeFolder(workspace)), real(path)]);
  const places = [folder, basename(file) === basename(path) ? dirname(file) : file];
  const resolved = await Promise.all(places.map(real));
  return places.filter((_, index) => !isInside(resolved[index] as string, home));
}
