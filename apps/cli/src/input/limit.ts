/** The most that one line or paste may hold. */
export const MAX_MESSAGE_BYTES: number = 1024 * 1024;

/** The error message for a line or paste that is over the limit. */
export function tooLong(what: string): string {
  return `${what} is over the limit of 1 MiB, and was not used. Save it to a file and name that, or pipe it into --print.`;
}
