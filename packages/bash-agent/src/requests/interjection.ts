import { isQuestion, kindFromWording, refersBack } from "./kind.ts";
import type { Task } from "./task.ts";

/** What a message that arrives during a turn asks for: to `stop` the work, to `amend` it, or something `separate`. */
export type Interjection = "stop" | "amend" | "separate";

const STOP_WORD = String.raw`(?:(?:please|no+|oh|oops)[\s,.!]+)*(?:stop|wait|cancel|abort|halt|hold on|hang on|never ?mind)`;
const STOPS = new RegExp(
  String.raw`^(?:${STOP_WORD}\b|don['’]?t\b|do not\b|no+[.!]*$)|\bwrong (?:host|machine|server|box)\b`,
  "i",
);
/**
 * The word must be followed by punctuation or nothing: "stop, wrong host" stops the agent, but "stop nginx" is a task.
 */
const ONLY_STOPS = new RegExp(String.raw`^${STOP_WORD}(?:\s*[,.!:;]+\s*|$)`, "i");
const CORRECTS = /\b(?:instead|only|rather|except|keep|use|i meant?)\b/i;

/**
 * Classifies a message by its English wording. An unclear one counts as `amend`, which makes the user confirm changes.
 */
export function interjectionOf(text: string, task: Task): Interjection {
  const words = text.trim();
  if (CORRECTS.test(words) && !isQuestion(words)) return "amend";
  if (STOPS.test(words)) return "stop";
  const standsAlone = !refersBack(words) && kindFromWording({ ...task, words, named: [] }) !== undefined;
  return standsAlone || isQuestion(words) ? "separate" : "amend";
}

/** Whether a request only tells the agent to stop. Such a message may arrive just after the turn has ended. */
export function onlyStops(words: string): boolean {
  const rest = withoutStopWord(words);
  return rest !== words && (rest === "" || (/\bwrong\b/i.test(rest) && !CORRECTS.test(rest) && !isQuestion(rest)));
}

/** Removes a leading word such as "stop", so that "Stop! Use /srv" becomes "Use /srv". */
export function withoutStopWord(words: string): string {
  return words.replace(ONLY_STOPS, "");
}
