import type { TextKind } from "@gaia/bash-agent";
import type { AgentEvent, MessageEntry, TurnEnd } from "@gaia/core";
import { visible } from "@gaia/core";
import type { Frontend } from "../commands/frontend.ts";
import { paintDiff } from "../text/style.ts";
import { answerOf, followTurn } from "../turns.ts";
import { Activity } from "./activity.ts";
import type { LineInput } from "./line-input.ts";
import { numberedList, Questions } from "./questions.ts";
import { Screen } from "./screen.ts";
import { TranscriptPrinter } from "./transcript-printer.ts";

/** The plain front end: text scrolls by, and questions are answered with a line. */
export class ConsoleFrontend implements Frontend {
  readonly screen: Screen = new Screen();
  readonly activity: Activity = new Activity(this.screen);
  /** Undefined when there is nobody to ask. */
  questions: Questions | undefined;
  /** Cancels the question being asked. */
  signal: AbortSignal | undefined;
  exited = false;
  lastAnswer: string | undefined;
  /** Whether another program has the terminal. Ctrl-c is then meant for that program. */
  suspended = false;
  readonly #transcript = new TranscriptPrinter(this.screen);
  #input: LineInput | undefined;

  listenTo(input: LineInput): void {
    this.#input = input;
    this.questions = new Questions(this.screen, input);
  }

  show(text: string, kind: TextKind = "plain"): void {
    if (kind === "info") this.activity.inform(text);
    else if (kind === "warning") this.activity.warn(text);
    else if (kind === "error") this.activity.fail(text);
    else {
      const safe = visible(text).replace(/\n$/, "");
      this.screen.endLine();
      this.screen.out(`${kind === "diff" ? paintDiff(safe, this.screen.outStyle) : safe}\n`);
    }
  }

  follow(events: AsyncIterable<AgentEvent>): Promise<TurnEnd> {
    return followTurn(events, (event) => {
      this.#transcript.see(event);
      this.activity.see(event);
      if (event.type === "turn_end") this.lastAnswer = answerOf(event) ?? this.lastAnswer;
    });
  }

  async choose(title: string, choices: readonly string[]): Promise<number | undefined> {
    if (this.questions) return this.questions.choose(title, choices, this.signal);
    this.show(numberedList(title, choices));
    return undefined;
  }

  async confirm(question: string): Promise<boolean> {
    return (await this.questions?.confirm(question, this.signal)) ?? false;
  }

  async suspend<Value>(work: () => Promise<Value>): Promise<Value> {
    this.suspended = this.#input?.interactive === true;
    try {
      return await (this.#input?.suspend(work) ?? work());
    } finally {
      this.suspended = false;
    }
  }

  showConversation(entries: readonly MessageEntry[]): void {
    this.lastAnswer = undefined;
    this.#transcript.replay(entries);
  }

  exit(): void {
    this.exited = true;
  }
}
