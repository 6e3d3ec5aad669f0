import { type Denial, describeError, isLinkFailure, SessionError, type SessionErrorCode } from "@gaia/core";

export type Status = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 429 | 500 | 502 | 503;

/** Stops OpenAI's clients from retrying, which would run the turn's commands twice. The agent has retried already. */
export const NO_RETRY = { "x-should-retry": "false" } as const;

/** A failure as the client gets it, in OpenAI's shape. */
export class ApiError extends Error {
  readonly status: Status;
  readonly code: string;
  readonly headers: Record<string, string>;
  /** The calls that were denied before the turn failed. */
  denied: Denial[] | undefined;

  constructor(status: Status, code: string, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  get body(): { error: { message: string; type: string; code: string; status: number; gaia_denied?: Denial[] } } {
    const type = this.status >= 500 ? "server_error" : this.status === 404 ? "not_found" : "invalid_request_error";
    return { error: { message: this.message, type, code: this.code, status: this.status, gaia_denied: this.denied } };
  }
}

const SESSION_STATUSES: Partial<Record<SessionErrorCode, Status>> = {
  bad_id: 400,
  not_found: 404,
  in_use: 409,
  exists: 409,
  other_target: 409,
};

export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof SessionError)
    return new ApiError(SESSION_STATUSES[error.code] ?? 500, `session_${error.code}`, error.message);
  if (isLinkFailure(error)) return new ApiError(503, "target_unreachable", describeError(error));
  return new ApiError(500, "internal", describeError(error));
}

export function shuttingDown(): ApiError {
  return new ApiError(503, "shutting_down", "The server is shutting down.");
}

export function tooManyRequests(code: string, message: string): ApiError {
  return new ApiError(429, code, message, { "retry-after": "1" });
}
