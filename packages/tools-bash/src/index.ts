export { checkDenyRules } from "./analysis/deny-rules.ts";
export { type CommandInspection, inspectCommand } from "./analysis/inspect-command.ts";
export { findTests } from "./bats/find-tests.ts";
export { presentRun } from "./bats/present-run.ts";
export { mentions } from "./bats/scripts-under-test.ts";
export {
  type BatsRun,
  lacksTests,
  type Mutant,
  openTestRunner,
  type ScriptCoverage,
  type TestFile,
  type TestRunner,
} from "./bats/test-runner.ts";
export {
  type LeftFinding,
  openRepair,
  type Repair,
  type Repairer,
  type RepairResult,
  runTestsWith,
} from "./fix/open-repair.ts";
export { jobData, jobState } from "./jobs/describe-job.ts";
export { type Job, Jobs } from "./jobs/jobs.ts";
export { type CheckedScript, type CheckScriptTextOptions, checkScriptText } from "./lint/check-script-text.ts";
export { checkSyntax, type SyntaxCheck } from "./lint/check-syntax.ts";
export { type CheckWrittenScriptsOptions, checkWrittenScripts } from "./lint/check-written-scripts.ts";
export {
  type Diagnostic,
  isShellScript,
  MAX_SCRIPT_BYTES,
  readScript as readScriptFile,
} from "./lint/script-file.ts";
export { loadLinter } from "./loaders.ts";
export { type ShellState, shellState, withFullScreen, withTypedCommands } from "./shell/conversation-shell.ts";
export { bashVersion, findBash } from "./shell/find-bash.ts";
export type { CommandOptions, CommandResult, ShellOptions, ShellToolOptions } from "./shell/options.ts";
export { Shell } from "./shell/shell.ts";
export { clipboardCopyTool } from "./tools/clipboard-copy.ts";
export { type ScriptToolsOptions, scriptTools } from "./tools/script-tools.ts";
export { shellTools } from "./tools/shell-tools.ts";
