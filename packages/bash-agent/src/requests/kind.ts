import { pathsIn } from "./named-paths.ts";
import type { Task } from "./task.ts";

/**
 * What a request asks for: to `look` at the machine, to `change` something on it, a new `script`, an `edit` of a script,
 * another kind of `file`, or to `explain`.
 */
export type RequestKind = "look" | "change" | "script" | "edit" | "file" | "explain";

const POLITE_OPENING =
  /^(?:(?:please|now|then|also|and|ok(?:ay)?|so|just|hey|hi|hello|thanks|thank you|great|good|go ahead and|(?:can|could|would|will) you|i(?:'d| would) like you to|i (?:want|need) you to|help me(?: to)?|let'?s)[\s,.!]+)+/;
const SMALL_TALK =
  /^(?:hi|hello|hey|thanks?|thank you|good \w+|who are you|what can you do)(?: there| a lot| very much)?[.?!]*$/;
const HOW_TO =
  /^(?:explain|describe|teach|how (?:do|would|can|could|should) (?:i|you|one|we)|how to|how does|when (?:should|would)|should i|is it (?:safe|ok|possible|better)|what(?:'s| is| are) the (?:difference|best way|command|syntax)|what(?:'s| is) an? |what (?:\w+ )?(?:does|do|would|will) .*\b(?:do|mean|stand for)\b|what happens|(?:show|tell) me how (?!m)|(?:what|which) command|review|summari[sz]e|(?:have|take) a look|.{1,60} vs\.? )/;
const LOOKING =
  /^(?:how (?:many|much|big|large|long|old|often|full)|which|who|whose|where|count|list|show|print|display|find|search|look|check|grep|sum|add up|total|compare|calculate|compute|tell me|give me|get(?! rid)|let me see|(?:is|are) there|do (?:i|we) have|am i|i (?:need|want) (?:the|to know|to see))\b/;
const QUESTION = /^(?:what|why|how|which|is|are|was|were|does|do (?:i|we|you)|did|has|have (?:i|we)|can i)\b/;
const CHANGING =
  /^(?:move|rename|delete|remove|erase|get rid|clean|clear|purge|empty|wipe|copy|back ?up|compress|gzip|gunzip|zip|unzip|tar|pack|unpack|archive|extract|create|make|mkdir|touch|chmod|chown|set|change|replace|update|append|add(?! up)|insert|strip|sort|untar|fix|convert|put|save|link|symlink|organi[sz]e|merge|split|truncate|comment|uncomment|run|execute|install|uninstall|start|stop|restart|kill|enable|disable|commit|stage|cd|mv|cp|rm)\b/;
/** Matches the place before a second verb, as in "find the old logs and delete them". */
const AND_THEN = /\b(?:and|then)(?: then)? (?=\w+ (?:up )?(?:them|it|those|these|the|all|each|every)\b)/;
const WRITING = /^(?:write|create|make|generate|build|draft|code|give me|i(?:'d| would)? (?:need|want|like)|an? )\b/;
const SCRIPT_WORD =
  /\b(?:an?|new) (?:(?!of |the )[\w-]+ ){0,3}(?:script|function|one-liner)\b|^\w+ (?:the )?script (?:that|to|which|for|\S+\.sh)\b/;
const EDITING = /^(?:fix|repair|debug|edit|change|modify|update|improve|extend|rewrite|refactor|port|add|make)\b/;
const NOT_ITS_TEXT = /\b(?:executable|permissions?|read-only|a (?:copy|backup)|git|line end\w+|crlf)\b/;
const OTHER_LANGUAGE =
  /\b(?:python|perl|ruby|javascript|node|powershell|awk|sql) (?:script|program|function|query)\b|\bbats\b|\b(?:an?|new) (?:(?!of |the |script )\w+ )?(?:dockerfile|makefile|readme|crontab|systemd|unit file)\b/;

const MAX_QUESTIONS = 3;
/** The comma is required because a plain "and is" usually joins two conditions: "which file is empty and is a log?". */
const BETWEEN_QUESTIONS = /(?:, and|(?<=\?)(?: and| also,?)?) +(?=(?:what|which|who|how|is|are)\b)/i;
const ABOUT_EARLIER_PART =
  /\b(?:it|its|they|them|their|those|these|that|each|ones?|there\?|the (?:rest|others?|same))(?!\w)/i;

/** The kind of a request, if its English wording leaves no doubt. */
export function kindFromWording(task: Task): RequestKind | undefined {
  const text = task.words.toLowerCase().replaceAll("’", "'");
  if (SMALL_TALK.test(text)) return "explain";
  const sentences = text.split(/(?<=[.?!:;])\s+|\n+/).map((sentence) => sentence.trim().replace(POLITE_OPENING, ""));
  const some = (pattern: RegExp): boolean => sentences.some((sentence) => pattern.test(sentence));
  const asks = some(LOOKING) || some(QUESTION);
  const writes = some(WRITING);

  if (HOW_TO.test(sentences[0] ?? "")) return "explain";
  if (writes && OTHER_LANGUAGE.test(sentences.find((sentence) => WRITING.test(sentence)) ?? "")) return "file";
  if (sentences.some((sentence) => WRITING.test(sentence) && SCRIPT_WORD.test(sentence.slice(0, 50)))) return "script";
  if (newScriptName(task) && (writes || (!asks && !some(CHANGING)))) return "script";
  const question = isQuestion(task.words);
  if (!question && scriptToEdit(task) && !NOT_ITS_TEXT.test(text) && some(EDITING)) return "edit";
  if (some(HOW_TO) || (question && /\b(?:safe|dangerous|risky)\b/.test(text))) return "explain";
  const orders = sentences.some((each) => [each, ...each.split(AND_THEN)].some((part) => CHANGING.test(part)));
  if (orders && !question) return "change";
  if (some(LOOKING)) return "look";
  const aboutHere = task.named.length > 0 || /\b(?:here|this folder)\b/.test(text);
  return some(/^what\b/) && task.piped === undefined && aboutHere ? "look" : undefined;
}

/** Whether a request is a question, which never allows a change. A polite order such as "can you do it?" is not one. */
export function isQuestion(words: string): boolean {
  const sentences = words.toLowerCase().split(/(?<=[.?!])\s+|\n+/);
  return sentences.some((sentence) => {
    const bare = sentence.replace(POLITE_OPENING, "");
    const polite = /\b(?:can|could|would|will) you\b/.test(sentence.slice(0, sentence.length - bare.length));
    return QUESTION.test(bare) || (/[?？]$/.test(bare.trim()) && !polite);
  });
}

/**
 * The questions in a request such as "who is logged in, and is the disk full?". A small model that is asked two things
 * writes one muddled command. The request stays whole unless each part is a question that can stand alone.
 */
export function separateQuestions(words: string): string[] {
  const parts = words.split(BETWEEN_QUESTIONS).map((part) => part.trim());
  const standsAlone = (part: string, index: number): boolean =>
    (QUESTION.test(part.toLowerCase()) || LOOKING.test(part.toLowerCase())) &&
    part.split(/\s+/).length >= 3 &&
    !(index > 0 && ABOUT_EARLIER_PART.test(part));
  const quoted = /(?<!\w)["'`]/.test(words);
  return parts.length <= MAX_QUESTIONS && !quoted && parts.every(standsAlone) ? parts : [words];
}

/** Whether a request needs what was said before it. */
export function refersBack(words: string): boolean {
  const short = words.split(/\s+/).length <= 4;
  return (
    short ||
    /^(?:and|now|but|also|what about|how about|no)\b|\b(?:it|them|those|these|that one|again|instead|same|the script)\b/i.test(
      words,
    )
  );
}

/** The name that a request gives to a script that does not exist yet. */
export function newScriptName({ words, named }: Pick<Task, "words" | "named">): string | undefined {
  const isNew = (name: string): boolean => !named.some((each) => each.name === name || each.name.endsWith(`/${name}`));
  return scriptNames(words).find(isNew);
}

export function scriptNames(words: string): string[] {
  return pathsIn(words)
    .filter((name) => /^[^*$]*\w\.(?:ba)?sh$/.test(name))
    .map((name) => name.replace(/^\.\//, ""));
}

/** The path of the existing script that a request is about. */
export function scriptToEdit({ words, named, setup }: Task): string | undefined {
  const files = named.filter(({ kind, guessed }) => kind === "file" && !guessed);
  const script = files.find(({ name }) => /\.(?:ba)?sh$/.test(name));
  return script?.path ?? (files.length === 0 && /\b(?:it|the script)\b/i.test(words) ? setup.lastScript() : undefined);
}
