export { BashAgent } from "./agent.ts";
export type { BashAgentOptions } from "./agent-options.ts";
export { type Config, ConfigError, loadConfig, sessionStore } from "./config.ts";
export { type Check, checkSetup } from "./doctor.ts";
export { type CommonFlags, optionsFromFlags, sandboxFromFlags } from "./flags.ts";
export { createModel } from "./model.ts";
export { type PromptName, type PromptTemplate, promptTemplates } from "./prompts/templates.ts";
export { createToolbelt, openWorkspace, type ToolbeltOptions, type WorkspaceOptions } from "./toolbelt.ts";
export { Undo, type Undone, type UndoOptions } from "./undo.ts";
