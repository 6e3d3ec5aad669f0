export { DEFAULT_CONTEXT_SIZE } from "@gaia/lemonade-client";
export { clipboardCopyTool, type Job, jobData, jobState } from "@gaia/tools-bash";
export type { McpServerConfig } from "@gaia/tools-mcp";
export { BashAgent } from "./agent.ts";
export type { BashAgentOptions } from "./agent-options.ts";
export type { Check } from "./check-model.ts";
export {
  type Command,
  type CommandContext,
  type CommandInfo,
  type Frontend,
  type Outcome,
  outcomeOf,
  type TextKind,
} from "./commands/command.ts";
export { commandsLike, completeLine } from "./commands/complete.ts";
export { SlashCommands } from "./commands/dispatch.ts";
export { modelCommands } from "./commands/model-commands.ts";
export { scriptArgument } from "./commands/path-argument.ts";
export { previewable, showPreview } from "./commands/preview.ts";
export { redoTurns, showPendingUndo, undoTurns } from "./commands/safety-commands.ts";
export { fixScripts, formatScripts, lintScripts, reviewScripts, testScripts } from "./commands/script-commands.ts";
export { type Config, dataFolderOf, loadConfig } from "./config.ts";
export { checkSetup } from "./doctor.ts";
export { type CommonFlags, optionsFromFlags, type WorkspaceFlags, workspaceFromFlags } from "./flags.ts";
export { changesFiles, closedAtStart, type Guard, openGuard } from "./guard.ts";
export { listModels, type ModelChoice } from "./list-models.ts";
export { createModel, namesEmbeddedModel, serverModel } from "./model.ts";
export { profileOf } from "./profiles/profile.ts";
export { fenced, type PromptName, type PromptTemplate, promptTemplates } from "./prompts/templates.ts";
export { unquotePath } from "./requests/named-paths.ts";
export { noteResumed, openSession, sessionStore, targetFlag, withSessionModel } from "./sessions.ts";
export { ConfigError, withRuleSource } from "./settings/config-error.ts";
export { describeSettings, settingsSchema } from "./settings/describe.ts";
export { type TargetOption, targetId } from "./target.ts";
export { createToolbelt, openWorkspace, type ToolbeltOptions, type WorkspaceOptions } from "./toolbelt.ts";
export { Undo, type Undone, type UndoOptions } from "./undo.ts";
export { explainCommand, suggestCommand } from "./user-shell/question.ts";
export type { ShellQuestion, UserShell } from "./user-shell/shell-question.ts";
export {
  callSubject,
  describeDownload,
  describeProgress,
  describeRetry,
  describeRules,
  describeSize,
} from "./wording.ts";
