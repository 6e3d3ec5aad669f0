import { plainText } from "@gaia/core";
import { whyNoTerminal } from "../shell/attended/terminal-use.ts";
import type { CommandResult } from "../shell/options.ts";

/** What sudo, su, ssh and others leave on stderr when they could not get a password or a host key's approval. */
const WANTED_PASSWORD =
  /^sudo: (?:a (?:password|terminal) is required|no (?:password was provided|tty present))|^Host key verification failed|terminal prompts disabled|pass(?:word|phrase)[^\n]*: *$/im;
/** A question that no line end followed, or one that was at once taken as declined. */
const ASKED = /\? $|\[y\/n\][:?]? (?:Abort\.\s*)?$/i;
/** Without a terminal, bash does not even print the prompt. */
const READS_WITH_PROMPT = /\bread(?: +-\w+(?: +\d+)?)* +-\w*p\b/;

/** Whether output shows that a program asked for a password and got none. */
export function wantedPassword(output: string): boolean {
  return WANTED_PASSWORD.test(plainText(output));
}

/** Tells the model why a command got no answer, if it seems to have asked for one that nobody could give. */
export function explainUnanswered(
  command: string,
  { stdout, stderr, exitCode, stopped, answers }: CommandResult,
  { attended, target }: { attended: boolean; target: string | undefined },
): string | undefined {
  if (answers !== undefined) return undefined;
  const why = attended ? `the user cannot answer: ${whyNoTerminal(target)}` : "nobody is here to answer";
  if (exitCode !== 0 && wantedPassword(stderr)) {
    return `It asked for a password or a confirmation at the terminal, and ${why}. Do not try again or guess; tell the user.`;
  }
  const asked = ASKED.test(stderr) || (exitCode !== 0 && ASKED.test(stdout)) || READS_WITH_PROMPT.test(command);
  return asked || stopped === "prompt" ? `It asked for input, and ${why}.` : undefined;
}
