import { createHmac, randomBytes } from "node:crypto";
import type { ApprovalRequest, TerminalQuestion, TerminalUser } from "@gaia/core";
import { isCommand, isShellEscape } from "../commands/dispatch.ts";
import type { InputQueue } from "../input/input-queue.ts";

/** A line that is entered within this time of a password prompt may have been meant for that prompt. */
const NEAR_PROMPT_MS = 10_000;
const MIN_PASSWORD_LENGTH = 4;
const MAX_PASSWORD_LENGTH = 128;
const ASKS_FOR_PASSWORDS = /(?:^|[\s!;&|(])(?:sudo|doas|su|ssh|scp|sftp|passwd)\s/;
/** A request to stop is never treated as a password, because it must reach the model at once. */
const STOP = /^(?:stop|wait|cancel|abort|don'?t|no|wrong)\b[a-z ]*[.!]*$/i;

const POSSIBLE_PASSWORD =
  "What you typed may be a password, so it was not sent or saved. If it was a message, enter it again.";
const KNOWN_PASSWORD = "You typed your password outside the password prompt, so it was not sent or saved.";

/** The place where the user types messages. */
export interface MessageInput {
  queue: InputQueue;
  /** The text that has been typed but not yet entered. */
  draft(): string;
  clearDraft(): void;
  /** Removes a line from the input history. */
  forget(line: string): void;
  warn(text: string): void;
}

/** Keeps a password that is typed a moment early or late from becoming a message. */
export class PasswordGuard {
  readonly #input: MessageInput;
  readonly #salt = randomBytes(16);
  /** The hashes of the passwords that commands have been given. */
  readonly #passwordHashes = new Set<string>();
  #recent: { line: string; at: number }[] = [];
  #asking = false;
  /** Until this time, the user may still be answering a password prompt that has closed. */
  #lateUntil = 0;
  /** Until this time, the user may expect a password prompt, because a command such as sudo is about to run. */
  #expectedUntil = 0;

  constructor(input: MessageInput) {
    this.#input = input;
    input.queue.accepts = (line) => this.#accepts(line);
  }

  /** Wraps `user`, so that the messages that are entered just before or after a password prompt are checked. */
  watch(user: TerminalUser): TerminalUser {
    return {
      ...user,
      answer: async (question, withdrawn) => {
        if (!asksForPassword(question)) return user.answer(question, withdrawn);
        const since = performance.now() - NEAR_PROMPT_MS;
        const early = this.#recent.filter(({ line, at }) => at > since && couldBePassword(line));
        this.#dropQueued((queued) => early.some(({ line }) => line === queued), POSSIBLE_PASSWORD);
        this.#asking = true;
        const answer = await user.answer(question, withdrawn).finally(() => {
          this.#asking = false;
        });
        this.#lateUntil = answer ? 0 : performance.now() + NEAR_PROMPT_MS;
        if (answer?.kind === "line") this.#rememberPassword(answer.text);
        return answer;
      },
    };
  }

  /** Runs `approve`. People who see sudo in an approval often type their password there, or right after they agree. */
  async approving<Value>({ intent }: ApprovalRequest, approve: () => Promise<Value>): Promise<Value> {
    if (!ASKS_FOR_PASSWORDS.test(intent.command ?? "")) return approve();
    this.#expectedUntil = Number.POSITIVE_INFINITY;
    try {
      return await approve();
    } finally {
      this.#expectedUntil = performance.now() + NEAR_PROMPT_MS;
    }
  }

  /**
   * Called if Enter is pressed at a prompt while keys still go to the message. Drops a draft that may be a password.
   */
  draftEntered(): void {
    if (!this.#asking || !couldBePassword(this.#input.draft())) return;
    this.#input.clearDraft();
    this.#input.warn(POSSIBLE_PASSWORD);
  }

  #accepts(line: string): boolean {
    const now = performance.now();
    const refusal = this.#refusal(line, now);
    if (refusal) {
      this.#lateUntil = 0;
      this.#input.forget(line);
      this.#input.warn(refusal);
      return false;
    }
    this.#recent = [...this.#recent.filter(({ at }) => at > now - NEAR_PROMPT_MS), { line, at: now }];
    if (runsCommand(line) && ASKS_FOR_PASSWORDS.test(line)) this.#expectedUntil = now + NEAR_PROMPT_MS;
    return true;
  }

  #refusal(line: string, now: number): string | undefined {
    if (this.#passwordHashes.has(this.#hash(line))) return KNOWN_PASSWORD;
    if (!couldBePassword(line)) return undefined;
    if (this.#asking || now < this.#lateUntil) return POSSIBLE_PASSWORD;
    if (now >= this.#expectedUntil || isShellEscape(line) || !hasMixedCharacters(line)) return undefined;
    this.#expectedUntil = 0;
    return POSSIBLE_PASSWORD;
  }

  /** Remembers the password's hash, and removes the password from the queue and the draft if it was typed too early. */
  #rememberPassword(password: string): void {
    if (password.length < MIN_PASSWORD_LENGTH) return;
    this.#passwordHashes.add(this.#hash(password));
    this.#dropQueued((line) => line.endsWith(password), KNOWN_PASSWORD);
    const draft = this.#input.draft();
    if (draft === "" || !(password.startsWith(draft) || draft.endsWith(password))) return;
    this.#input.clearDraft();
    this.#input.warn(KNOWN_PASSWORD);
  }

  #dropQueued(unwanted: (line: string) => boolean, warning: string): void {
    const dropped = this.#input.queue.remove(unwanted);
    for (const line of dropped) this.#input.forget(line);
    if (dropped.length > 0) this.#input.warn(warning);
  }

  #hash(text: string): string {
    return createHmac("sha256", this.#salt).update(text).digest("hex");
  }
}

/**
 * Masked input is not proof, because an interpreter that runs under sudo masks its input too. A password prompt also
 * ends in a colon, in any language, or has "pass" in its last line.
 */
function asksForPassword({ masked, prompt }: TerminalQuestion): boolean {
  return masked && /[:：]$|pass[^\n]*$/i.test(prompt.trimEnd());
}

/** A line of three words or more counts as a message. A shorter one is quick to type again if we are wrong. */
function couldBePassword(line: string): boolean {
  const text = line.trim();
  if (text.length < MIN_PASSWORD_LENGTH || text.length > MAX_PASSWORD_LENGTH) return false;
  return /^\S+(?: \S+)?$/.test(text) && !STOP.test(text) && !isCommand(text);
}

/** Whether the line is a single word with letters, and with a digit, symbol or capital after its first character. */
function hasMixedCharacters(line: string): boolean {
  return /^\S*\p{L}\S*$/u.test(line) && /\P{Ll}/u.test(line.slice(1).replace(/[.?!]$/, ""));
}

function runsCommand(line: string): boolean {
  return isShellEscape(line) || line.trimStart().startsWith("/run ");
}
