import { type AgentEvent, type Denial, plainText, type TurnEnd, type TurnErrorCode } from "@gaia/core";
import * as z from "zod";
import { ApiError, NO_RETRY, type Status, shuttingDown } from "../errors.ts";

/** Any other code is a failure of the model, which is a 502. */
const TURN_STATUSES: Partial<Record<TurnErrorCode, Status>> = {
  context_overflow: 400,
  denied: 403,
  busy: 409,
  internal: 500,
  unreachable: 503,
  download_declined: 503,
  load_failed: 503,
};

/** The fields that a completion, or a stream's finishing chunk, has beside OpenAI's. */
export const reportFields = z.object({
  gaia_denied: z
    .array(z.object({ tool: z.string(), action: z.string() }))
    .optional()
    .describe("The calls that were not approved. Whatever the answer says, that work was not done."),
  gaia_notices: z
    .array(z.object({ level: z.enum(["info", "warning"]), message: z.string() }))
    .optional()
    .describe("What the command line would print beside the answer."),
});

type Fields = z.infer<typeof reportFields>;

/** Collects a turn's notices and denials, which a client gets even if it did not ask for events. */
export class TurnReport {
  readonly #notices: NonNullable<Fields["gaia_notices"]> = [];
  /** In a guided turn, a warning that follows a draft is about the answer, so it goes in the footer. */
  readonly #draftWarnings: string[] = [];
  #drafted = false;

  add(event: AgentEvent): void {
    this.#drafted ||= event.type === "draft";
    if (event.type !== "notice") return;
    this.#notices.push({ level: event.level, message: event.message });
    if (this.#drafted && event.level === "warning") this.#draftWarnings.push(`Warning: ${event.message}`);
  }

  fields({ denied }: TurnEnd): Fields {
    return { gaia_denied: denied, gaia_notices: this.#notices.length > 0 ? this.#notices : undefined };
  }

  /** Markdown to follow the answer, for a client that shows only the content. Often empty. */
  footer({ denied, error }: TurnEnd): string {
    return [...this.#draftWarnings, denied ? describeDenials(denied) : error?.message].filter(Boolean).join("\n\n");
  }
}

/** The error for a turn with no answer. If it was cancelled and the client still listens, the server is stopping. */
export function turnError({ error, denied }: TurnEnd): ApiError {
  const { code, message, status } = error ? { ...error, status: TURN_STATUSES[error.code] ?? 502 } : shuttingDown();
  const text = denied ? `${message}\n\n${describeDenials(denied)}` : message;
  const failure = new ApiError(status, code === "context_overflow" ? "context_length_exceeded" : code, text, NO_RETRY);
  failure.denied = denied;
  return failure;
}

/** Markdown that names what was denied, and how to allow it. */
function describeDenials(denied: readonly Denial[]): string {
  const list = denied
    .map(({ action, reason }) => `- ${inlineCode(plainText(action))}${reason ? `, as ${plainText(reason)}` : ""}`)
    .join("\n");
  if (denied.every(({ reason }) => reason)) return `Not done: this was refused.\n\n${list}`;
  return [
    "Not done: this was denied, as nobody is here to approve it.",
    list,
    "To allow it, start the server with `--allow` or `--yes`, or for work on its own machine with `--sandbox`.",
  ].join("\n\n");
}

/** A command or a file's name must not be read as Markdown. */
function inlineCode(text: string): string {
  const ticks = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}
