import { describeError, fallBackTo, plainText, type Workspace } from "@gaia/core";
import { basename, join } from "@gaia/core/path";
import type { Skill } from "./discover.ts";
import { type LinkCheck, linkCheckFor } from "./links.ts";
import { readSkillFile } from "./skill-file.ts";

const MAX_ENTRIES = 2000;
const PASSED_OVER = new Set([".git", "node_modules"]);

/** A skill as it is on disk now. */
export interface LoadedSkill {
  /** The Markdown below the frontmatter, trimmed, with LF line ends. */
  body: string;
  /** The skill's other regular files: sorted, relative to its folder, with `/` between the parts. */
  files: string[];
  /** False if the folder holds too many entries for `files` to list them all. */
  complete: boolean;
  /** One line for each link that is left out of `files` for where it leads. */
  warnings: string[];
}

/** Reads a skill's instructions and lists its files. Rejects with the cause if SKILL.md can no longer be read. */
export async function loadSkill(workspace: Workspace, skill: Skill): Promise<LoadedSkill> {
  try {
    const check = await linkCheckFor(workspace, skill.folder);
    // It may have become a link since it was found, as by a checkout.
    const problem = await check(skill.path);
    if (problem) throw new Error(problem);
    const { body } = await readSkillFile(workspace, skill.path);
    const { files, ...rest } = await listFiles(workspace, skill.folder, check);
    return { body, files: files.filter((file) => file !== basename(skill.path)).sort(), ...rest };
  } catch (cause) {
    throw new Error(`Cannot load the skill ${skill.path}: ${describeError(cause)}.`, { cause });
  }
}

/** Breadth first, so that it is the deepest files that are left out at the limit. */
async function listFiles(workspace: Workspace, root: string, check: LinkCheck): Promise<Omit<LoadedSkill, "body">> {
  const files: string[] = [];
  const warnings: string[] = [];
  const mayFollow = async (path: string): Promise<boolean> => {
    const problem = await check(path);
    if (problem) warnings.push(plainText(`${path} is left out of its skill: ${problem}.`).replaceAll("\n", " "));
    return !problem;
  };
  const queue = (await mayFollow(root)) ? [{ prefix: "", ancestors: [] as string[] }] : [];
  let visited = 0;
  for (const { prefix, ancestors } of queue) {
    const folder = await workspace.realPath(join(root, prefix));
    if (ancestors.includes(folder)) continue;
    for (const entry of await workspace.list(folder).catch(fallBackTo([]))) {
      if (PASSED_OVER.has(entry.name)) continue;
      if (++visited > MAX_ENTRIES) return { files, warnings, complete: false };
      const target =
        entry.kind === "symlink" ? await workspace.stat(join(folder, entry.name)).catch(fallBackTo(undefined)) : entry;
      if (target && target !== entry && !(await mayFollow(join(root, prefix, entry.name)))) continue;
      if (target?.kind === "file") files.push(prefix + entry.name);
      if (target?.kind === "directory") {
        queue.push({ prefix: `${prefix}${entry.name}/`, ancestors: [...ancestors, folder] });
      }
    }
  }
  return { files, warnings, complete: true };
}
