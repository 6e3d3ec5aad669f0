export type { FileChange } from "./file-change.ts";
export { type Preview, type PreviewOptions, previewCommand } from "./preview.ts";
export { SandboxError, type SandboxErrorCode } from "./sandbox-error.ts";
export { openSandbox, type SandboxOptions } from "./sandbox-workspace.ts";
export { openTrials, type TrialOptions, type TrialRunOptions, type Trials } from "./trial/trials.ts";
