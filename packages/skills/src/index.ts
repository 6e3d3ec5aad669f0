export { type Discovery, discoverSkills, type Skill } from "./discover.ts";
export { personalSkillFolders, projectSkillFolders, skillFolders } from "./folders.ts";
export { type LoadedSkill, loadSkill } from "./load.ts";
