export { commandIntent } from "./analysis/command-intent.ts";
export { checkSyntax, type SyntaxCheck } from "./lint/check-syntax.ts";
export { type CheckWrittenScriptsOptions, checkWrittenScripts } from "./lint/check-written-scripts.ts";
export { type Diagnostic, isShellScript } from "./lint/script-file.ts";
export { type ScriptToolsOptions, scriptTools } from "./tools/script-tools.ts";
