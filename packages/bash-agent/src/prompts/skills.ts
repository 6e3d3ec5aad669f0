import { defineTool, type Tool, toolFailure, type Workspace } from "@gaia/core";
import { discoverSkills, loadSkill, type Skill, skillFolders } from "@gaia/skills";
import * as z from "zod";

/** The characters that the list of skills may add to every prompt. Descriptions shrink to share them. */
const MAX_LISTING_LENGTH = 4000;
const MAX_SKILLS = 40;
const MAX_FILES_SHOWN = 30;

/** The skills at hand, as a list for the prompt and a tool that loads one. Undefined when there are none. */
export async function findSkills(
  workspace: Workspace,
  warn: (message: string) => void,
): Promise<{ listed: readonly Skill[]; listing: string; tool: Tool } | undefined> {
  const { skills, warnings } = await discoverSkills(workspace, await skillFolders(workspace));
  for (const warning of warnings) warn(warning);
  if (skills.length === 0) return undefined;
  const listed = skills.slice(0, MAX_SKILLS);
  if (listed.length < skills.length)
    warn(`Only the first ${MAX_SKILLS} of ${skills.length} skills are offered to the model.`);
  const share = Math.floor(MAX_LISTING_LENGTH / listed.length);
  const lines = listed.map(({ name, description }) => `- ${name}: ${description}`.replace(/\s+/g, " ").slice(0, share));
  return {
    listed,
    listing: `Skills. If one fits the task, first read it with skill_load:\n${lines.join("\n")}`,
    tool: skillTool(skills),
  };
}

function skillTool(skills: readonly Skill[]): Tool {
  return defineTool({
    name: "skill_load",
    description: "Get a skill's instructions.",
    input: z.object({ name: z.string() }),
    aliases: { skill: "name", skillName: "name" },
    otherNames: ["skill"],
    policy: "allow",
    instructs: true,
    run: async ({ name }, { workspace }) => {
      const skill = skills.find((known) => known.name.toLowerCase() === name.trim().toLowerCase());
      if (!skill) {
        return toolFailure(
          `There is no skill ${JSON.stringify(name)}. Use one of: ${skills.map((known) => known.name).join(", ")}.`,
        );
      }
      const { body, files } = await loadSkill(workspace, skill);
      const others =
        files.length > 0 ? `\n\nIts files, in ${skill.folder}: ${files.slice(0, MAX_FILES_SHOWN).join(", ")}` : "";
      return {
        ok: true,
        data: { name: skill.name, folder: skill.folder, body, files },
        text: body + others,
        summary: skill.name,
      };
    },
  });
}
