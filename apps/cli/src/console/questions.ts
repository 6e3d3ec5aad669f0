import type { ApprovalRequest, Decision } from "@gaia/core";
import { previewable } from "../commands/preview.ts";
import { describeRule } from "../text/describe.ts";
import { paintDiff } from "../text/style.ts";
import { fullyVisible, oneLine, visible } from "../text/visible.ts";
import type { LineInput } from "./line-input.ts";
import type { Screen } from "./screen.ts";

/** Where the answers come from. */
export type Answers = Pick<LineInput, "interactive" | "answer" | "putBack">;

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
    for (;;) {
      const line = await this.#ask(`Allow? ${choices.join(", ")}: `, signal);
      const answer = line?.trim() ?? "";
      if (/^(y|yes|o|1)$/i.test(answer)) return { allow: true };
      if (/^(a|always|2)$/i.test(answer) && (savable || !this.#input.interactive))
        return { allow: true, always: savable };
      const [denial, reason] = /^(?:no?|3|)$|^no?[\s,:]+(.+)$/is.exec(answer) ?? [];
      if (denial !== undefined) return { allow: false, ...(reason && { reason: `The user says: ${reason}` }) };
      if (command && /^(p|preview)$/i.test(answer)) await preview(command);
      else if (!this.#input.interactive) return this.#keep(answer, { allow: false });
    }
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    const answer = (await this.#ask(`${visible(question)} [y/N] `, signal))?.trim() ?? "";
    return /^(y|yes|n|no|)$/i.test(answer) ? /^y/i.test(answer) : this.#keep(answer, false);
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
      style.bold(oneLine(intent.summary, 300)),
      // The margin keeps the model's text from passing for ours.
      ...body.flatMap((text) => text.replace(/\n$/, "").split("\n")).map((line) => `${style.dim("│")} ${line}`),
      ...(intent.warnings ?? []).map((warning) => style.red(`! ${oneLine(warning, 300)}`)),
    ];
    const always = savableRules.map((rule) => oneLine(fullyVisible(describeRule(rule)), 200)).join("; ");
    if (always) lines.push(style.dim(`"always" allows, in this project: ${always}`));
    this.#screen.line(lines.join("\n"));
  }

  #ask(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    this.#screen.status(undefined);
    this.#screen.endLine();
    this.#screen.settle();
    return this.#input.answer(prompt, signal);
  }

  /** In a piped script, a line that is no answer is the next message. */
  #keep<Value>(line: string, value: Value): Value {
    if (!this.#input.interactive) this.#input.putBack(line);
    return value;
  }
}
