import { posix } from "node:path";
import { describeError, HostWorkspace, type Workspace } from "@gaia/core";
import { basename, join, resolve } from "@gaia/core/path";
import { discoverSkills, type Skill as FoundSkill, loadSkill } from "@gaia/skills";
import type { Tool } from "ai";
import * as z from "zod";
import { addExactFile } from "./upload/exact-files.ts";
import { hostFile } from "./upload/host-file.ts";

/** A skill's frontmatter. */
export interface SkillMetadata {
  name: string;
  description: string;
}

/** A skill, and where its folder is on each side. */
export interface DiscoveredSkill extends SkillMetadata {
  localPath: string;
  sandboxPath: string;
}

/** A skill with its files, which are relative to its folder and include SKILL.md. */
export interface Skill extends DiscoveredSkill {
  files: string[];
}

/** The options of `experimental_createSkillTool`. */
export interface CreateSkillToolOptions {
  /** The host folder whose subfolders are skills. */
  skillsDirectory: string;
  /** Where the skills go, relative to the bash tool's destination. Defaults to `skills`. */
  destination?: string;
}

type SkillResult =
  | { success: true; skill: SkillMetadata & { path: string }; instructions: string; files: string[] }
  | { success: false; error: string };
type SkillTool = Tool<{ skillName: string }, SkillResult>;

/** What `experimental_createSkillTool` gives. */
export interface SkillToolkit {
  skill: SkillTool;
  /** The same tool as `skill`. */
  loadSkill: SkillTool;
  skills: Skill[];
  /** For the `files` option of `createBashTool`. */
  files: Record<string, string>;
  /** For its `extraInstructions` option. Empty when there are no skills. */
  instructions: string;
  /** One line for each skill that was skipped or needs mending. */
  warnings: string[];
}

/** Finds the Agent Skills in a folder, and gives a tool that loads them and the files that they need in a sandbox. */
export async function experimental_createSkillTool(options: CreateSkillToolOptions): Promise<SkillToolkit> {
  const { skillsDirectory, destination = "skills" } = options;
  const workspace = new HostWorkspace();
  const directory = resolve(skillsDirectory);
  await workspace.list(directory).catch((cause: unknown) => {
    throw new Error(`Cannot read the skills directory ${directory}: ${describeError(cause)}.`, { cause });
  });
  const discovery = await discoverSkills(workspace, [directory], { lastWins: true });
  const sandboxPath = ({ folder }: FoundSkill): string => `./${posix.join(".", destination, basename(folder))}`;

  const warnings = [
    ...discovery.warnings,
    ...discovery.manualOnly.map(({ path }) => `Skipped the skill ${path}: it sets disable-model-invocation.`),
  ];
  const skills: Skill[] = [];
  const files: Record<string, string> = {};
  for (const found of byFolder([...discovery.skills, ...discovery.shadowed])) {
    const { name, description, folder } = found;
    const loaded = await loadSkill(workspace, found);
    if (!loaded.complete) throw new Error(`The skill ${folder} holds too many files to upload.`);
    warnings.push(...loaded.warnings);
    const names = [basename(found.path), ...loaded.files];
    for (const file of names) {
      const { read, executable } = await hostFile(workspace, join(folder, file));
      addExactFile(files, `${sandboxPath(found)}/${file}`, await read(), executable);
    }
    skills.push({ name, description, localPath: folder, sandboxPath: sandboxPath(found), files: names });
  }
  const skill = skillTool(workspace, byFolder(discovery.skills), sandboxPath);
  return {
    skill,
    loadSkill: skill,
    skills,
    files,
    instructions: instructionsFor(skills),
    warnings,
  };
}

function skillTool(workspace: Workspace, skills: FoundSkill[], sandboxPath: (skill: FoundSkill) => string): SkillTool {
  const listing = skills.map(({ name, description }) => `\n- ${name}: ${description}`).join("");
  return {
    description: `Load a skill's instructions before doing the task that it covers. Skills:${listing || " none"}`,
    inputSchema: z.object({ skillName: z.string().describe("The name of the skill") }),
    async execute({ skillName }): Promise<SkillResult> {
      const found = skills.find(({ name }) => name === skillName);
      if (!found) {
        const known = skills.map(({ name }) => name).join(", ") || "none";
        return { success: false, error: `Skill ${JSON.stringify(skillName)} not found. Known skills: ${known}.` };
      }
      try {
        const { body, files } = await loadSkill(workspace, found);
        const skill = { name: found.name, description: found.description, path: sandboxPath(found) };
        return { success: true, skill, instructions: body, files };
      } catch (error) {
        return { success: false, error: describeError(error) };
      }
    },
  };
}

function byFolder(skills: readonly FoundSkill[]): FoundSkill[] {
  return skills.toSorted((a, b) => (a.folder < b.folder ? -1 : 1));
}

function instructionsFor(skills: readonly Skill[]): string {
  if (skills.length === 0) return "";
  const lines = skills.map(({ sandboxPath, name, description }) => `- ${sandboxPath}/ (${name}): ${description}`);
  return ["These folders hold skills. Load a skill's instructions first, then run its scripts.", ...lines].join("\n");
}
