export * from "./scripts.ts";
export { type ShellState, type ShellToolOptions, shellState } from "./shell/conversation-shell.ts";
export { type CommandOptions, type CommandResult, Shell, type ShellOptions } from "./shell/shell.ts";
export { shellTools } from "./tools/shell-tools.ts";
