import { type AgentEvent, type Denial, plainText, type TurnEnd } from "@gaia/core";
import * as z from "zod";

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

/** Gathers what a client must learn of a turn beside its answer, even if it asked for no events. */
export class TurnReport {
  readonly #notices: NonNullable<Fields["gaia_notices"]> = [];
  /** A guided turn states its doubts about the answer in warnings, which follow its drafts. */
  readonly #doubts: string[] = [];
  #drafted = false;

  see(event: AgentEvent): void {
    this.#drafted ||= event.type === "draft";
    if (event.type !== "notice") return;
    this.#notices.push({ level: event.level, message: event.message });
    if (this.#drafted && event.level === "warning") this.#doubts.push(`Warning: ${event.message}`);
  }

  fields({ denied }: TurnEnd): Fields {
    return { gaia_denied: denied, gaia_notices: this.#notices.length > 0 ? this.#notices : undefined };
  }

  /** Markdown to follow the answer, for a client that shows only the content. Often empty. */
  closingWords({ denied, error }: TurnEnd): string {
    return [...this.#doubts, denied ? describeDenials(denied) : error?.message].filter(Boolean).join("\n\n");
  }
}

/** Markdown that names what was denied, and how to allow it. */
export function describeDenials(denied: readonly Denial[]): string {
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
