import { previewable } from "@gaia/bash-agent";
import type { ApprovalRequest, Decision } from "@gaia/core";
import { fullyVisible, oneLine, visible } from "@gaia/core";
import { describeRules } from "../text/describe.ts";
import { paintDiff } from "../text/style.ts";
import type { Answers } from "./line-input.ts";
import type { Screen } from "./screen.ts";

const NOBODY: Decision = { allow: false, unattended: true, reason: "Nobody is here to approve it. Do not try again." };

/** Asks the user things, a line at a time. */
export class Questions {
  readonly #screen: Screen;
  readonly #input: Answers;

  constructor(screen: Screen, input: Answers) {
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
    const choices = ["[y]es", ...(savable ? ["[a]lways"] : []), ...(command ? ["[p]review"] : []), "[n]o", "n <why>"];
    const { interactive, putBack } = this.#input;
    /** Sentences that were no answer, where no later message can carry them. */
    const said: string[] = [];
    for (;;) {
      const line = await this.#ask(`Allow? ${choices.join(", ")}: `, signal);
      if (line === undefined && !interactive) return NOBODY;
      const answer = line?.trim() ?? "";
      if (/^(y|yes|o|1)$/i.test(answer)) return { allow: true };
      if (/^(a|always|2)$/i.test(answer) && (savable || !interactive)) return { allow: true, always: savable };
      const [denial, why = ""] = /^(?:no?|3|)$|^no?[\s,:]+(.+)$/is.exec(answer) ?? [];
      const reason = [...said, why].join(" ").trim();
      if (denial !== undefined) return { allow: false, ...(reason && { reason: `The user says: ${reason}` }) };
      if (command && /^(p|preview)$/i.test(answer)) await preview(command);
      else if (!this.#keep(line ?? "")) return NOBODY;
      else if (!putBack) said.push(answer);
    }
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    for (;;) {
      const line = (await this.#ask(`${visible(question)} [y/N] `, signal)) ?? "";
      if (/^(y|yes|n|no|)$/i.test(line.trim())) return /y/i.test(line);
      if (!this.#keep(line)) return false;
    }
  }

  /** Lists the choices; only a person is asked to pick one. */
  async choose(title: string, choices: readonly string[], signal?: AbortSignal): Promise<number | undefined> {
    const lines = choices.map((choice, index) => `${String(index + 1).padStart(3)}  ${oneLine(choice, 200)}\n`);
    this.#screen.endLine();
    this.#screen.out(`${visible(title)}\n${lines.join("")}`);
    while (this.#input.interactive) {
      const answer = (await this.#ask("Number, or enter for none: ", signal))?.trim();
      if (!answer) break;
      if (choices[Number(answer) - 1] !== undefined) return Number(answer) - 1;
      if (!/^\d+$/.test(answer)) this.#keep(answer);
    }
    return undefined;
  }

  #showIntent({ intent, savableRules }: ApprovalRequest): void {
    const { style } = this.#screen;
    const body = [
      ...[intent.command, intent.detail].map((text) => text && fullyVisible(text)),
      intent.diff && paintDiff(fullyVisible(intent.diff), style),
    ].filter((text): text is string => Boolean(text));
    const lines = [
      style.bold(fullyVisible(intent.summary).replaceAll("\n", " ⏎ ")),
      // The margin keeps the model's text from passing for ours.
      ...body.flatMap((text) => text.replace(/\n$/, "").split("\n")).map((line) => `${style.dim("│")} ${line}`),
      ...(intent.warnings ?? []).map((warning) => style.red(`! ${oneLine(warning, 300)}`)),
    ];
    if (intent.notUndoable) lines.push(style.yellow(oneLine(intent.notUndoable, 600)));
    const always = describeRules(savableRules, 200);
    if (always) lines.push(style.dim(`"always" allows, in this project: ${always}`));
    this.#screen.line(lines.join("\n"));
  }

  #ask(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    this.#screen.status(undefined);
    this.#screen.endLine();
    return this.#input.answer(this.#screen.prompt(prompt), signal);
  }

  /** A line that is no answer is the next message. Gives whether there is someone to ask again. */
  #keep(line: string): boolean {
    const input = this.#input;
    // A lone letter is a slip, or a choice that was not offered.
    const kept = input.putBack !== undefined && (!input.interactive || line.trim().length > 1);
    if (kept) input.putBack?.(line);
    if (input.interactive) this.#screen.line(`That is no answer${kept ? ", so it waits as your next message" : ""}.`);
    return input.interactive;
  }
}
