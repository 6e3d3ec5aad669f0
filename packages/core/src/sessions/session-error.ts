export type SessionErrorCode =
  "bad_id" | "not_found" | "exists" | "in_use" | "other_target" | "damaged" | "too_new" | "io";

/** An expected failure of the session store. Its message is one line for the user. */
export class SessionError extends Error {
  override readonly name: string = "SessionError";
  readonly code: SessionErrorCode;

  constructor(code: SessionErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
