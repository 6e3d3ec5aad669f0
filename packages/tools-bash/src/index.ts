export { type CommandInspection, inspectCommand } from "./analysis/inspect-command.ts";
export { type CheckedScript, type CheckScriptTextOptions, checkScriptText } from "./lint/check-script-text.ts";
export { checkSyntax, type SyntaxCheck } from "./lint/check-syntax.ts";
export { type CheckWrittenScriptsOptions, checkWrittenScripts } from "./lint/check-written-scripts.ts";
export type { Diagnostic } from "./lint/script-file.ts";
export { type ShellState, type ShellToolOptions, shellState } from "./shell/conversation-shell.ts";
export { type CommandOptions, type CommandResult, Shell, type ShellOptions } from "./shell/shell.ts";
export { type ScriptToolsOptions, scriptTools } from "./tools/script-tools.ts";
export { shellTools } from "./tools/shell-tools.ts";
