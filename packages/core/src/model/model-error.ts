export type ModelErrorCode =
  | "unreachable"
  | "unauthorized"
  | "model_not_found"
  | "download_declined"
  | "load_failed"
  | "context_overflow"
  /** The reply ended without a finish, and no error said why: a dropped line, or an overflow on an old server. */
  | "stream_cut"
  /** The model, its loading or its download was silent for too long. Never retryable, as each try would wait as long. */
  | "stalled"
  /** The engine could not parse what the model wrote. */
  | "malformed_reply"
  /** The model or its template takes no `tools`. */
  | "tools_unsupported"
  | "server_error";

export interface ModelErrorDetails {
  /** Whether sending the same request again may work. */
  retryable?: boolean;
  /** With `context_overflow`: the server's own figures, where it gave them. */
  contextSize?: number;
  promptTokens?: number;
  cause?: unknown;
}

/** An expected failure of a model. Its message is for the user: what happened, and the next step. */
export class ModelError extends Error {
  override readonly name: string = "ModelError";
  readonly code: ModelErrorCode;
  readonly retryable: boolean;
  readonly contextSize: number | undefined;
  readonly promptTokens: number | undefined;

  constructor(code: ModelErrorCode, message: string, details: ModelErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.retryable = details.retryable ?? false;
    this.contextSize = details.contextSize;
    this.promptTokens = details.promptTokens;
  }
}
