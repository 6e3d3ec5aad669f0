import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { TerminalAnswer, TerminalQuestion, TerminalUser } from "@gaia/core";
import type { ShellTerminal, TerminalState } from "../link.ts";
import { WAIT_FOR_LINES } from "../terminal-modes.ts";
import type { AttendedOutput } from "./attended-output.ts";
import { invitesInput, isMasked, lastLine, mayBePrompt, waitsForInput } from "./prompt-signs.ts";
import type { TerminalUse } from "./terminal-use.ts";

/** The terminal is polled this soon after output, and then less and less often, since each poll starts a process. */
const FIRST_LOOK_MS = 100;
const SLOWEST_LOOK_MS = 1000;
/**
 * On a busy machine or a slow link, a prompt may arrive after its read has begun, and an answered read may still show.
 * So a read with no prompt must last this long to count.
 */
const NO_PROMPT_MS = 500;
const END_OF_INPUT = Buffer.from("\x04");

export interface PromptWatchOptions extends Pick<TerminalQuestion, "command" | "target"> {
  user: TerminalUser;
  output: AttendedOutput;
  /** Whether to ask the user when a command reads without printing a prompt. Otherwise the command gets end of file. */
  asksWithoutPrompt: boolean;
  /** Called as the wait for the user starts and ends. */
  waiting(forUser: boolean): void;
  refused(): void;
}

/** What one poll of the terminal found. */
interface Observation extends TerminalState {
  waits: boolean;
  prompt: string;
  masked: boolean;
}

/** Notices when a command waits at its terminal, asks the user, and types their answer there. */
export class PromptWatch implements TerminalUse {
  /** What the user has typed. */
  readonly answers: string[] = [];
  /** Whether the command has a terminal at which it could ask. */
  answerable = false;
  readonly #options: PromptWatchOptions;
  readonly #ended = new AbortController();
  #terminal: ShellTerminal | undefined;
  #watching: Promise<void> | undefined;

  constructor(options: PromptWatchOptions) {
    this.#options = options;
  }

  prepare(terminal: ShellTerminal | undefined, command: string): string {
    this.#terminal = terminal;
    this.answerable = terminal !== undefined;
    terminal?.setModes(WAIT_FOR_LINES);
    return command;
  }

  began(): void {
    // A front end that cannot ask must not leave the command waiting, with its clock stopped.
    this.#watching = this.#watch().catch(() => this.#refuse());
  }

  shown(chunk: Uint8Array): void {
    this.#options.output.push("terminal", chunk);
  }

  /** Resolves once our question has closed, so that no other can open while the user is still typing. */
  async ended(): Promise<void> {
    this.#ended.abort();
    await this.#watching;
  }

  async #watch(): Promise<void> {
    const { output, asksWithoutPrompt } = this.#options;
    let unpromptedSince: number | undefined;
    for (let seen = await this.#nextLook(); seen; seen = await this.#nextLook()) {
      const unprompted = !invitesInput(seen.prompt);
      if (seen.waits && unprompted) {
        unpromptedSince ??= performance.now();
        if (performance.now() - unpromptedSince < NO_PROMPT_MS) continue;
      }
      unpromptedSince = undefined;
      // A command that reads data, such as `sort` or `grep` without a file, gets end of file. Asking would hold up a
      // turn that nobody is watching.
      const wantsData =
        unprompted && this.answers.length === 0 && seen.modes.lines && !seen.masked && !asksWithoutPrompt;
      if (seen.waits && wantsData) this.#terminal?.type(END_OF_INPUT);
      else if (seen.waits) await this.#ask(seen);
      else if (!mayBePrompt(lastLine(seen.prompt))) output.release();
    }
  }

  async #ask(seen: Observation): Promise<void> {
    const { user, command, target, waiting } = this.#options;
    const settled = new AbortController();
    const withdrawn = AbortSignal.any([settled.signal, this.#ended.signal]);
    // Other lines may come while it reads, as from a background process, but the prompt itself must be the same.
    const stillWaiting = (now: Observation | undefined): boolean =>
      now?.waits === true &&
      now.masked === seen.masked &&
      (now.reading ? lastLine(now.prompt) === lastLine(seen.prompt) : now.prompt === seen.prompt);
    const following = (async (): Promise<void> => {
      while (stillWaiting(await this.#nextLook(withdrawn)));
      settled.abort();
    })();
    waiting(true);
    try {
      const answer = await user.answer({ command, target, prompt: seen.prompt, masked: seen.masked }, withdrawn);
      if (answer?.kind === "refused") this.#refuse();
      // A password must not go to whatever reads next.
      else if (answer && stillWaiting(await this.#look())) this.#type(answer, seen);
    } finally {
      settled.abort();
      waiting(false);
      await following;
    }
  }

  #refuse(): void {
    this.#ended.abort();
    this.#options.refused();
  }

  #type(answer: Exclude<TerminalAnswer, { kind: "refused" }>, { modes }: Observation): void {
    const text = answer.kind === "line" ? answer.text : "";
    this.answers.push(text);
    this.#options.output.answered(text);
    // After `read -n1`, an Enter would be left over to answer the next question.
    const enter = modes.singleKeys && [...text].length === 1 ? "" : "\r";
    this.#terminal?.type(answer.kind === "line" ? Buffer.from(text + enter) : END_OF_INPUT);
  }

  /** Undefined once the signal has aborted. */
  async #nextLook(signal = this.#ended.signal): Promise<Observation | undefined> {
    const { output } = this.#options;
    const start = performance.now();
    const due = (): number => Math.min(SLOWEST_LOOK_MS, Math.max(0, start - output.printedAt));
    // A command that prints on and on is looked at no more often than a silent one.
    const busy = (): boolean => performance.now() - output.printedAt < FIRST_LOOK_MS;
    do await sleep(FIRST_LOOK_MS, undefined, { signal }).catch(() => {});
    while (!signal.aborted && performance.now() - start < (busy() ? SLOWEST_LOOK_MS : due()));
    const seen = signal.aborted ? undefined : await this.#look();
    return signal.aborted ? undefined : seen;
  }

  /** Undefined if the command has ended, or has no terminal. */
  async #look(): Promise<Observation | undefined> {
    const { output } = this.#options;
    const silentSince = output.printedAt;
    const silentMs = performance.now() - silentSince;
    const state = await this.#terminal?.state();
    // Reading what it printed before this look needs two turns of the event loop.
    await nextTurn();
    await nextTurn();
    if (!state || this.#ended.signal.aborted) return undefined;
    const { prompt, printedAt } = output;
    const waits = waitsForInput(state, prompt, printedAt === silentSince ? silentMs : 0);
    return { ...state, waits, prompt, masked: isMasked(state, prompt) };
  }
}
