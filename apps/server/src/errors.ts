import {
  type Denial,
  describeError,
  isLinkFailure,
  SessionError,
  type SessionErrorCode,
  type TurnEnd,
  type TurnErrorCode,
} from "@gaia/core";
import { describeDenials } from "./turn-report.ts";

type Status = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 429 | 500 | 502 | 503;

/** The agent has retried already; OpenAI's clients would do so again, and run the turn's commands twice. */
export const NO_RETRY = { "x-should-retry": "false" } as const;

/** A failure as the client gets it, in OpenAI's shape. */
export class ApiError extends Error {
  readonly status: Status;
  readonly code: string;
  readonly headers: Record<string, string>;
  /** What a turn was denied before it failed. */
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
/** All others are the model's failures, and so a 502. */
const TURN_STATUSES: Partial<Record<TurnErrorCode, Status>> = {
  context_overflow: 400,
  denied: 403,
  busy: 409,
  internal: 500,
  unreachable: 503,
  download_declined: 503,
  load_failed: 503,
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

/** Why a turn gave no answer. A client that cancelled is no longer listening, so a cancel that it sees is ours. */
export function turnError({ error, denied }: TurnEnd): ApiError {
  const { code, message, status } = error ? { ...error, status: TURN_STATUSES[error.code] ?? 502 } : shuttingDown();
  const words = denied ? `${message}\n\n${describeDenials(denied)}` : message;
  const failure = new ApiError(status, code === "context_overflow" ? "context_length_exceeded" : code, words, NO_RETRY);
  failure.denied = denied;
  return failure;
}
