import { previewable } from "@gaia/bash-agent";
import type { ApprovalRequest, Decision, RuleSpan } from "@gaia/core";
import { fullyVisible, oneLine, visible } from "@gaia/core";
import { describeSavableRules } from "../text/describe.ts";
import { paintDiff } from "../text/style.ts";
import type { AnswerSource } from "./line-input.ts";
import type { Screen } from "./screen.ts";

const UNATTENDED: Decision = {
  allow: false,
  unattended: true,
  reason: "Nobody is here to approve it. Do not try again.",
};

/** After a command or diff of more lines than this, the warnings are repeated, because they may have scrolled away. */
const LINES_IN_SIGHT = 15;
const YES = /^(y|yes|o|1)$/i;
const NO = /^(?:no?|3|)$|^no?[\s,:]+(.+)$/is;
const SPANS: readonly (readonly [answer: RegExp, span: RuleSpan])[] = [
  [/^(s|session)$/i, "session"],
  [/^(a|always|2)$/i, "project"],
  [/^(e|everywhere)$/i, "everywhere"],
];

/** Asks the user things, a line at a time. */
export class Questions {
  readonly #screen: Screen;
  readonly #input: AnswerSource;

  constructor(screen: Screen, input: AnswerSource) {
    this.#screen = screen;
    this.#input = input;
  }

  /** Shows the whole command or diff and gets a decision. `preview` shows what a command would do. */
  async approve(
    request: ApprovalRequest,
    signal: AbortSignal,
    preview: (command: string) => Promise<unknown>,
  ): Promise<Decision> {
    const { savableRules } = request;
    const command = previewable(request);
    const savable = savableRules.length > 0;
    this.#showIntent(request);
    if (request.unforeseen && !this.#input.interactive) return this.#trustFromPipe(signal);
    const editable = request.intent.message !== undefined;
    const choices = [
      "[y]es",
      ...(savable ? ["[s]ession", "[a]lways", "[e]verywhere"] : []),
      ...(command ? ["[p]review"] : []),
      ...(editable ? ["[m]essage"] : []),
      "[n]o",
      "n <why>",
    ];
    let edited: { message: string } | undefined;
    const { interactive, putBack } = this.#input;
    /**
     * What the user typed instead of an answer. With no next message to carry it, it becomes the reason for a denial.
     */
    const remarks: string[] = [];
    for (;;) {
      const line = await this.#ask(`Allow? ${choices.join(", ")}: `, signal);
      if (line === undefined && !interactive) return UNATTENDED;
      const answer = line?.trim() ?? "";
      if (YES.test(answer)) return { allow: true, ...edited };
      const span = SPANS.find(([pattern]) => pattern.test(answer))?.[1];
      if (span && (savable || !interactive)) return { allow: true, always: savable, span, ...edited };
      if (editable && /^(m|message)(\s|$)/i.test(answer)) {
        const message = answer.replace(/^\S+\s*/, "") || (await this.#ask("New message: ", signal))?.trim();
        if (message) edited = { message };
        if (message) this.#screen.line(`The message is now: ${fullyVisible(message)}`);
        continue;
      }
      const [denial, why = ""] = NO.exec(answer) ?? [];
      const reason = [...remarks, why].join(" ").trim();
      if (denial !== undefined) return { allow: false, ...(reason && { reason: `The user says: ${reason}` }) };
      if (command && /^(p|preview)$/i.test(answer)) await preview(command);
      else if (!this.#keepAsMessage(line ?? "")) return UNATTENDED;
      else if (!putBack) remarks.push(answer);
    }
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    for (;;) {
      const line = (await this.#ask(`${visible(question)} [y/N] `, signal)) ?? "";
      if (/^(y|yes|n|no|)$/i.test(line.trim())) return /y/i.test(line);
      if (!this.#keepAsMessage(line)) return false;
    }
  }

  /**
   * Asks whether to download a model. A script cannot know whether this question will come, so its next `y` may be
   * meant for an approval. There, only the word `download` agrees.
   */
  async confirmDownload(question: string, signal?: AbortSignal): Promise<boolean> {
    if (this.#input.interactive) return this.confirm(question, signal);
    const line = await this.#ask(`${visible(question)} In piped input, only the answer \`download\` agrees: `, signal);
    if (line === undefined) return false;
    if (line.trim() === "download") return true;
    // An answer to an approval is dropped, because the turn that it was meant for fails without the model.
    if (!isApprovalAnswer(line.trim())) this.#keepAsMessage(line);
    return false;
  }

  /** Lists the choices; only a person is asked to pick one. */
  async choose(title: string, choices: readonly string[], signal?: AbortSignal): Promise<number | undefined> {
    this.#screen.endLine();
    this.#screen.out(numberedList(title, choices));
    while (this.#input.interactive) {
      const answer = (await this.#ask("Number, or enter for none: ", signal))?.trim();
      if (!answer) break;
      if (choices[Number(answer) - 1] !== undefined) return Number(answer) - 1;
      if (!/^\d+$/.test(answer)) this.#keepAsMessage(answer);
    }
    return undefined;
  }

  /**
   * Handles a question that a script cannot foresee, such as whether to trust an MCP server. Only `trust` agrees, and
   * any other line is kept, because a `y` may be meant for a later approval.
   */
  async #trustFromPipe(signal: AbortSignal): Promise<Decision> {
    const line = await this.#ask("In piped input, only the answer `trust` agrees: ", signal);
    if (line?.trim() === "trust") return { allow: true };
    if (line !== undefined) this.#keepAsMessage(line);
    return UNATTENDED;
  }

  #showIntent(request: ApprovalRequest): void {
    const { intent } = request;
    const { style } = this.#screen;
    const body = [
      ...[intent.command, intent.message && `${intent.message}\n\n`, intent.detail].map(
        (text) => text && fullyVisible(text),
      ),
      intent.diff && paintDiff(fullyVisible(intent.diff), style),
    ].filter((text): text is string => Boolean(text));
    const warnings = (intent.warnings ?? []).map((warning) => style.red(`! ${oneLine(warning, 300)}`));
    if (intent.notUndoable) warnings.push(style.yellow(oneLine(intent.notUndoable, 600)));
    // The margin marks the model's text, so that it cannot be mistaken for a message of ours.
    const shown = body
      .flatMap((text) => text.replace(/\n$/, "").split("\n"))
      .map((line) => `${style.dim("│")} ${line}`);
    const note = describeSavableRules(request, 200);
    const lines = [
      style.bold(fullyVisible(intent.summary).replaceAll("\n", " ⏎ ")),
      ...warnings,
      ...shown,
      ...(shown.length > LINES_IN_SIGHT ? warnings : []),
      ...(note ? [style.dim(note)] : []),
    ];
    this.#screen.line(lines.join("\n"));
  }

  #ask(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    this.#screen.status(undefined);
    this.#screen.endLine();
    return this.#input.answer(this.#screen.prompt(prompt), signal);
  }

  /** Keeps a line that did not answer the question as the next message. Returns whether a person can be asked again. */
  #keepAsMessage(line: string): boolean {
    const input = this.#input;
    // A single typed letter is a typo or a choice that was not offered, so it is not kept.
    const kept = (!input.interactive || line.trim().length > 1) && input.putBack?.(line);
    if (input.interactive)
      this.#screen.line(`That is not one of the choices${kept ? ", so it will be your next message" : ""}.`);
    return input.interactive;
  }
}

function isApprovalAnswer(answer: string): boolean {
  return YES.test(answer) || NO.test(answer) || SPANS.some(([pattern]) => pattern.test(answer));
}

export function numberedList(title: string, choices: readonly string[]): string {
  const lines = choices.map((choice, index) => `${String(index + 1).padStart(3)}  ${oneLine(choice, 200)}\n`);
  return `${visible(title)}\n${lines.join("")}`;
}
