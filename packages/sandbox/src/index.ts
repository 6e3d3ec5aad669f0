export { SandboxError, type SandboxErrorCode } from "./sandbox-error.ts";
export { openSandbox, type SandboxOptions } from "./sandbox-workspace.ts";
