export { type BashToolkit, createBashTool } from "./create-bash-tool.ts";
export { type CreateBashToolOptions, DEFAULT_MAX_OUTPUT_LENGTH, type PromptOptions } from "./options.ts";
export {
  type BashToolCategory,
  type BashToolInfo,
  bashTools,
  detectFormat,
  type FileFormat,
  getToolsByCategory,
  getToolsForFormat,
  toolsByFormat,
} from "./prompt/catalog.ts";
export { createToolPrompt, discoverAvailableTools, type ToolPromptOptions } from "./prompt/tool-prompt.ts";
export type { JustBashLike } from "./sandboxes/just-bash.ts";
export type { CommandResult, Sandbox } from "./sandboxes/sandbox.ts";
export type { VercelSandboxInstance } from "./sandboxes/vercel.ts";
export {
  type CreateSkillToolOptions,
  type DiscoveredSkill,
  experimental_createSkillTool,
  type Skill,
  type SkillMetadata,
  type SkillToolkit,
} from "./skill-tool.ts";
export { type AiTools, type AiToolsOptions, toAiTools } from "./to-ai-tools.ts";
