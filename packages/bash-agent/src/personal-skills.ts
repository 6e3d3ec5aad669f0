import {
  decodeText,
  homeFolder,
  isInside,
  looksBinary,
  ReadPolicy,
  readBytes,
  type ToolResult,
  toolFailure,
  type Workspace,
} from "@gaia/core";
import { basename, dirname, join } from "@gaia/core/path";
import { personalSkillFolders, type Skill } from "@gaia/skills";

const MAX_FILE_KIB = 64;

/** The rules under which the files of the user's own skills are read unasked, although they lie in the home folder. */
export async function skillRules(workspace: Workspace, skills: readonly Skill[]): Promise<string[]> {
  // The same paths on another machine are not those files.
  if (workspace.target) return [];
  const locations = (await Promise.all(skills.map((skill) => locationsOf(workspace, skill)))).flat();
  if (locations.length === 0) return [];
  const policy = await ReadPolicy.open(workspace);
  const restrictions = await Promise.all(locations.map((location) => policy.restriction(location)));
  return restrictions.flatMap((each) => (each && !each.credentials ? each.scope.slice(0, 1) : []));
}

/** Reads one of a skill's `files` from this machine, for a model whose tools work on another machine. */
export async function readPersonalFile(
  host: Workspace,
  skill: Skill,
  files: readonly string[],
  file: string,
): Promise<ToolResult> {
  const listed = file.replace(/^\.\//, "");
  if (!files.includes(listed)) return toolFailure(`The skill ${skill.name} has no file ${JSON.stringify(file)}.`);
  const path = join(skill.folder, listed);
  if ((await (await ReadPolicy.open(host)).restriction(path))?.credentials)
    return toolFailure(`${listed} is not shown, as it can hold credentials.`);
  const { bytes, whole } = await readBytes(host, path, MAX_FILE_KIB * 1024);
  if (!whole || looksBinary(bytes)) return toolFailure(`${listed} is not a text file of up to ${MAX_FILE_KIB} KiB.`);
  const text = decodeText(bytes);
  return {
    ok: true,
    data: { name: skill.name, file: listed, content: text },
    text,
    summary: `${skill.name}: ${listed}`,
  };
}

/** Where the files of one of the user's own skills lie. Dotfile managers link either its folder or each file. */
async function locationsOf(workspace: Workspace, { folder, path }: Skill): Promise<string[]> {
  if (!personalSkillFolders(workspace).includes(dirname(folder))) return [];
  const real = (each: string): Promise<string> => workspace.realPath(each).catch(() => each);
  const [home, file] = await Promise.all([real(homeFolder(workspace)), real(path)]);
  const locations = [folder, basename(file) === basename(path) ? dirname(file) : file];
  const resolved = await Promise.all(locations.map(real));
  return locations.filter((_, index) => !isInside(resolved[index] as string, home));
}
