import { defineTool, type Tool, toolFailure, type Workspace } from "@gaia/core";
import {
  type Discovery,
  discoverSkills,
  loadSkill,
  personalSkillFolders,
  projectSkillFolders,
  type Skill,
  skillFolders,
} from "@gaia/skills";
import * as z from "zod";
import { readPersonalFile } from "../personal-skills.ts";

/** The characters that the list of skills may add to every prompt. Descriptions shrink to share them. */
const MAX_LISTING_LENGTH = 4000;
const MAX_SKILLS = 40;
const MAX_FILES_SHOWN = 30;

type Warn = (message: string) => void;

/** The skills at hand: those that the model may choose, and those that only the user may call for. */
export class Skills {
  readonly all: readonly Skill[];
  readonly forModel: readonly Skill[];
  /** Those of `forModel` that the prompt has room for. */
  readonly listed: readonly Skill[];
  /** The user's own skills while the work is on another machine, each with the workspace that holds it. */
  readonly #elsewhere: ReadonlyMap<Skill, Workspace>;
  readonly #warn: Warn;

  /** With `host`, only the project's skills are the workspace's, and the user's own are found there. */
  static async find(workspace: Workspace, warn: Warn, host?: Workspace): Promise<Skills> {
    const found = await discoverSkills(workspace, await (host ? projectSkillFolders : skillFolders)(workspace));
    const elsewhere = new Map(host && (await addPersonal(found, host)).map((skill) => [skill, host]));
    const { skills, manualOnly, warnings } = found;
    for (const warning of warnings) warn(warning);
    if (skills.length > MAX_SKILLS)
      warn(`Only the first ${MAX_SKILLS} of ${skills.length} skills are offered to the model.`);
    return new Skills(skills, manualOnly, elsewhere, warn);
  }

  private constructor(
    forModel: readonly Skill[],
    manualOnly: readonly Skill[],
    elsewhere: ReadonlyMap<Skill, Workspace>,
    warn: Warn,
  ) {
    this.#elsewhere = elsewhere;
    this.all = [...forModel, ...manualOnly];
    this.forModel = forModel;
    this.listed = forModel.slice(0, MAX_SKILLS);
    this.#warn = warn;
  }

  /** The list for the prompt, in about `length` characters but with every name. Empty when there is nothing to choose. */
  listing(length: number = MAX_LISTING_LENGTH): string {
    const share = Math.floor(Math.min(length, MAX_LISTING_LENGTH) / this.listed.length);
    const lines = this.listed.map(({ name, description }) =>
      `- ${name}: ${description}`.replace(/\s+/g, " ").slice(0, Math.max(share, name.length + 2)),
    );
    return lines.length > 0 ? `Skills. If one fits the task, first read it with skill_load:\n${lines.join("\n")}` : "";
  }

  /** The skill that a message calls for by starting with `/name`, and the rest of the message. */
  invokedBy(message: string): { skill: Skill; rest: string } | undefined {
    const text = message.trim();
    const [skill] = this.all
      .filter(
        ({ name }) =>
          text
            .slice(0, name.length + 2)
            .trimEnd()
            .toLowerCase() === `/${name.toLowerCase()}`,
      )
      .sort((a, b) => b.name.length - a.name.length);
    return skill && { skill, rest: text.slice(skill.name.length + 1).trim() };
  }

  /** A skill as it is now, with the `text` that the model gets of it. */
  async load(workspace: Workspace, skill: Skill): Promise<{ body: string; files: string[]; text: string }> {
    const { body, files, warnings } = await loadSkill(this.#elsewhere.get(skill) ?? workspace, skill);
    for (const warning of warnings) this.#warn(warning);
    const names = files.slice(0, MAX_FILES_SHOWN).join(", ") + (files.length > MAX_FILES_SHOWN ? ", and more" : "");
    const place = this.#elsewhere.has(skill)
      ? `which are not on ${workspace.target} (to read one, call skill_load with its name as file)`
      : `in ${skill.folder}`;
    const others = names && `\n\nIts files, ${place}: ${names}`;
    return { body, files, text: body + others };
  }

  /** `skill_load`, unless the model has no skill to load. */
  tools(): Tool[] {
    const { forModel } = this;
    if (forModel.length === 0) return [];
    const named = z.object({ name: z.string() });
    // Every parameter costs prompt, so this one is offered only where the file tools cannot do its job.
    const input: z.ZodObject<{ name: z.ZodString; file?: z.ZodOptional<z.ZodString> }> =
      this.#elsewhere.size > 0 ? named.extend({ file: z.string().optional() }) : named;
    const tool = defineTool({
      name: "skill_load",
      kind: "read",
      description: "Get a skill's instructions.",
      input,
      aliases: { skill: "name", skillName: "name" },
      otherNames: ["skill"],
      policy: "allow",
      instructs: true,
      run: async ({ name, file }, { workspace }) => {
        const skill = forModel.find((known) => known.name.toLowerCase() === name.trim().toLowerCase());
        if (!skill) {
          const names = forModel.map((known) => known.name).join(", ");
          return toolFailure(`There is no skill ${JSON.stringify(name)}. Use one of: ${names}.`);
        }
        const { text, ...loaded } = await this.load(workspace, skill);
        const host = this.#elsewhere.get(skill);
        if (host && typeof file === "string" && file !== "") return readPersonalFile(host, skill, loaded.files, file);
        return { ok: true, data: { name: skill.name, folder: skill.folder, ...loaded }, text, summary: skill.name };
      },
    });
    return [tool];
  }
}

/** Adds the user's own skills to a project's, which keep their names. Gives those that were added. */
async function addPersonal(found: Discovery, host: Workspace): Promise<Skill[]> {
  const personal = await discoverSkills(host, personalSkillFolders(host));
  const taken = new Set([...found.skills, ...found.manualOnly].map(({ name }) => name));
  found.warnings.push(...personal.warnings);
  const added: Skill[] = [];
  for (const kind of ["skills", "manualOnly"] as const) {
    for (const skill of personal[kind]) {
      if (taken.has(skill.name)) found.warnings.push(`Your skill "${skill.name}" is shadowed by the project's.`);
      else for (const list of [found[kind], added]) list.push(skill);
    }
  }
  return added;
}
