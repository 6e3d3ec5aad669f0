export type SandboxErrorCode =
  /** bubblewrap is not installed, or this is not Linux. */
  | "not-installed"
  /** bubblewrap is there, but could not build the sandbox. */
  | "cannot-run"
  /** A preview needs an overlay, which this bubblewrap, kernel or file system lacks. */
  | "no-overlay"
  /** The folder or command cannot be used. */
  | "bad-request";

/** Why nothing was run. The message names the cause and the remedy. */
export class SandboxError extends Error {
  override readonly name: string = "SandboxError";
  readonly code: SandboxErrorCode;

  constructor(code: SandboxErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
