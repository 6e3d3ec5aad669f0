export type RemoteErrorCode =
  /** The target's name cannot be read. */
  | "bad-target"
  /** ssh, docker, podman or kubectl is not installed here. */
  | "not-installed"
  /** No connection could be made. */
  | "unreachable"
  /** The target answered, but lacks bash, a program, the folder or room for temporary files. */
  | "unsuitable"
  /** The connection ended while something was under way, which may or may not have been carried out. */
  | "dropped";

/** A failure to reach a target. The message names the target, the cause and what to try. */
export class RemoteError extends Error {
  override readonly name: string = "RemoteError";
  readonly code: RemoteErrorCode;

  constructor(code: RemoteErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
