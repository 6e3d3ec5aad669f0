import { type Mending, singleQuoted, strayEntities, strayLineBreaks } from "@gaia/core";

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
/** A first word with a space and no folder before it starts a list of commands or of lines, not of arguments. */
const COMMAND_LINE = /^[^\s/]*\s|^#/;
const OPERATOR = /^(?:;|&&?|\|[|&]?|[\d&]?(?:>>?|<)(?:&\d|\/dev\/null)?)$/;
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
/** `[ "$name" ]` is valid JSON, and a test. */
const SHELL_TEST = /^\s*\[\s+"(?:[^"\\]|\\.)*"\s*\]\s*$/;

/**
 * The command line that passes exactly these arguments. A list of one is a command line already. Undefined where the
 * list can be read in two ways: in `["rm", "a", "&&", "ls"]`, `ls` is hardly a file to remove.
 */
export function commandText(value: object): string | undefined {
  if (!Array.isArray(value) || !value.every((word) => typeof word === "string" || typeof word === "number")) {
    return undefined;
  }
  const words = value.map(String);
  if (words.length === 1) return words[0];
  if (COMMAND_LINE.test(words[0] ?? "")) return undefined;
  const findsAndRuns = words.some((word) => FIND_ACTION.test(word));
  if (words.some((word) => OPERATOR.test(word) && !(word === ";" && findsAndRuns))) return undefined;
  return words.map((word) => (PLAIN_WORD.test(word) ? word : singleQuoted(word))).join(" ");
}

/**
 * Objects to a model's command that was escaped on its way. Undoing that would be a guess, and a wrong one does harm:
 * `grep &gt; page.html` would empty the page.
 */
export function mendCommand<Input extends { command: string }>(input: Input): Mending<Input> {
  const listed = listedCommand(input.command);
  const command = listed ?? input.command;
  const entities = [...new Set(strayEntities(command))];
  if (entities.length > 0) {
    const advice = `Write ${entities.join(", ")}. If an entity is meant as text, put it in quotes.`;
    return { problem: `the command has HTML entities, which bash would take for & and ;. ${advice}` };
  }
  if (!command.trim().includes("\n") && strayLineBreaks(command.trim()) > 0) {
    const advice = "Send real line breaks. If \\n is meant as text, put it in quotes.";
    return {
      problem: `the command has the two characters \\n outside quotes, which is no line break to bash. ${advice}`,
    };
  }
  return listed === undefined ? undefined : { input: { ...input, command } };
}

/** Call formats that have only text deliver a list of arguments as its JSON. */
function listedCommand(command: string): string | undefined {
  if (!/^\s*\[\s*"/.test(command) || SHELL_TEST.test(command)) return undefined;
  try {
    const text = commandText(JSON.parse(command));
    return text?.trim() && !text.includes("\0") ? text : undefined;
  } catch {
    return undefined;
  }
}
