import { describeError, errorCode, isLinkFailure, plainText, type Workspace } from "@gaia/core";
import { basename, dirname, join } from "@gaia/core/path";
import { linkCheckFor } from "./links.ts";
import { readSkillFile } from "./skill-file.ts";

const MAX_SUBFOLDERS = 500;
const MAX_NAME_CHARACTERS = 64;
const MAX_DESCRIPTION_CHARACTERS = 1024;
const PROPER_NAME = /^[\p{Ll}\p{Lo}\p{Nd}]+(?:-[\p{Ll}\p{Lo}\p{Nd}]+)*$/u;

/** What a model needs to choose a skill. The name and the description are one line of plain text each. */
export interface Skill {
  name: string;
  description: string;
  /** The skill's own folder, to which the paths in its instructions are relative. */
  folder: string;
  /** Its SKILL.md. */
  path: string;
}

/** What was found in a list of folders. */
export interface Discovery {
  /** Those that a model may choose, in the order of the folders, then by subfolder. No two have the same name. */
  skills: Skill[];
  /** Those with `disable-model-invocation`, which only the user may call for. */
  manualOnly: Skill[];
  /** Those that a model could have chosen, but that lost their name to an earlier one. */
  shadowed: Skill[];
  /** One line for each thing that the user should mend, naming the file. */
  warnings: string[];
}

type Warn = (warning: string) => void;

/**
 * Finds the skills in the direct subfolders of absolute `folders`. Whatever goes wrong becomes a warning, except a
 * failure of the link to another machine, which says nothing of its skills.
 */
export async function discoverSkills(
  workspace: Workspace,
  folders: readonly string[],
  { lastWins = false }: { /** Takes each folder's subfolders from Z to A. */ lastWins?: boolean } = {},
): Promise<Discovery> {
  const found: Discovery = { skills: [], manualOnly: [], shadowed: [], warnings: [] };
  const warn: Warn = (warning) => found.warnings.push(plainText(warning).replaceAll("\n", " "));
  // People link one client's skills folder to another's, and that is no conflict.
  const seen = new Set<string>();
  const refusedLinks = new Map<string, string>();

  for (const folder of folders) {
    const sorted = await subfolders(workspace, folder, warn);
    for (const subfolder of lastWins ? sorted.reverse() : sorted) {
      let path = subfolder;
      try {
        const name = await skillFileName(workspace, subfolder);
        if (name === undefined) continue;
        path = join(subfolder, name);
        const real = await workspace.realPath(path);
        if (seen.has(real)) continue;
        const problem = await (await linkCheckFor(workspace, subfolder))(path);
        if (problem) {
          refusedLinks.set(real, `Skipped the skill ${path}: ${problem}.`);
          continue;
        }
        seen.add(real);
        const { manualOnly, ...skill } = await readSkill(workspace, path, warn);
        const winner = [...found.skills, ...found.manualOnly].find((other) => other.name === skill.name);
        if (winner) warn(`The skill "${skill.name}" in ${skill.folder} is shadowed by the one in ${winner.folder}.`);
        if (!winner) (manualOnly ? found.manualOnly : found.skills).push(skill);
        else if (!manualOnly) found.shadowed.push(skill);
      } catch (error) {
        if (isLinkFailure(error)) throw error;
        warn(`Skipped the skill ${path}: ${describeError(error)}.`);
      }
    }
  }
  // A refused link needs no warning if it leads to one of the user's own skills, which was found in its own folder
  // anyway.
  for (const [real, warning] of refusedLinks) if (!seen.has(real)) warn(warning);
  return found;
}

async function subfolders(workspace: Workspace, folder: string, warn: Warn): Promise<string[]> {
  const entries = await workspace.list(folder).catch((error: unknown) => {
    if (isLinkFailure(error)) throw error;
    const absent = errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
    if (!absent) warn(`Cannot read the skills in ${folder}: ${describeError(error)}.`);
    return [];
  });
  if (entries.some(({ name }) => isSkillFile(name))) {
    warn(`Skipped the SKILL.md directly in ${folder}: each skill needs a folder of its own there.`);
  }
  const names = entries.filter(({ kind }) => kind === "directory" || kind === "symlink").map(({ name }) => name);
  if (names.length > MAX_SUBFOLDERS) {
    warn(`${folder} has ${names.length} subfolders; only the first ${MAX_SUBFOLDERS} were searched for skills.`);
  }
  return names
    .sort()
    .slice(0, MAX_SUBFOLDERS)
    .map((name) => join(folder, name));
}

async function skillFileName(workspace: Workspace, folder: string): Promise<string | undefined> {
  const entries = await workspace.list(folder).catch((error: unknown) => {
    if (errorCode(error) === "ENOTDIR") return [];
    throw error;
  });
  // Capitals sort first, so SKILL.md wins over skill.md.
  return entries
    .map(({ name }) => name)
    .filter(isSkillFile)
    .sort()[0];
}

function isSkillFile(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}

async function readSkill(workspace: Workspace, path: string, warn: Warn): Promise<Skill & { manualOnly: boolean }> {
  // The YAML parser is large, and most runs find no skill.
  const { parseFrontmatter } = await import("./frontmatter.ts");
  const fields = parseFrontmatter((await readSkillFile(workspace, path)).frontmatter);
  if (fields.description === "") throw new Error('its frontmatter has no "description"');
  const folder = dirname(path);
  const folderName = plainText(basename(folder)).replace(/\s+/g, " ");
  const name = fields.name || folderName;
  if (name.length > MAX_NAME_CHARACTERS) throw new Error(`its name is longer than ${MAX_NAME_CHARACTERS} characters`);

  if (fields.name === "") warn(`${path} has no "name"; using "${name}".`);
  else if (!PROPER_NAME.test(name)) warn(`${path}: the name "${name}" should be lowercase words joined by hyphens.`);
  else if (name.normalize() !== folderName.normalize()) warn(`${path}: the name "${name}" is not its folder's name.`);

  const characters = [...fields.description];
  if (characters.length > MAX_DESCRIPTION_CHARACTERS) {
    warn(`${path}: the description was cut to ${MAX_DESCRIPTION_CHARACTERS} characters.`);
  }
  return { ...fields, name, description: characters.slice(0, MAX_DESCRIPTION_CHARACTERS).join(""), folder, path };
}
