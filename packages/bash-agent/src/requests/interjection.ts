import { isQuestion, kindFromWording, refersBack } from "./kind.ts";
import type { Task } from "./task.ts";

/** What a message that comes during a turn asks for: to `stop` the work, to `amend` it, or something `separate`. */
export type Interjection = "stop" | "amend" | "separate";

const HALT = String.raw`(?:(?:please|no+|oh|oops)[\s,.!]+)*(?:stop|wait|cancel|abort|halt|hold on|hang on|never ?mind)`;
const STOPS = new RegExp(
  String.raw`^(?:${HALT}\b|don['’]?t\b|do not\b|no+[.!]*$)|\bwrong (?:host|machine|server|box)\b`,
  "i",
);
/** "Stop, wrong host" is no order to stop a service, as "stop nginx" is. */
const ONLY_STOPS = new RegExp(String.raw`^${HALT}(?:\s*[,.!:;]+\s*|$)`, "i");
const CORRECTS = /\b(?:instead|only|rather|except|keep|use|i meant?)\b/i;

/** Judges a message by its English wording. What is in doubt amends, and an amended change is confirmed first. */
export function interjectionOf(text: string, task: Task): Interjection {
  const words = text.trim();
  if (CORRECTS.test(words) && !isQuestion(words)) return "amend";
  if (STOPS.test(words)) return "stop";
  const standsAlone = !refersBack(words) && kindFromWording({ ...task, words, named: [] }) !== undefined;
  return standsAlone || isQuestion(words) ? "separate" : "amend";
}

/** Whether a request of its own only calls a halt, as one that came just after the end of a turn may. */
export function onlyStops(words: string): boolean {
  const rest = withoutHalt(words);
  return rest !== words && (rest === "" || (/\bwrong\b/i.test(rest) && !CORRECTS.test(rest) && !isQuestion(rest)));
}

/** "Use /srv" of "Stop! Use /srv". */
export function withoutHalt(words: string): string {
  return words.replace(ONLY_STOPS, "");
}
