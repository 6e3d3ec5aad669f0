import type { Word, WordPart } from "unbash";
import { type Fix, fixWith, type Rule, type RuleInput, replace, surround } from "../change.ts";
import { printsShellCode } from "../script/outputs.ts";
import type { Script } from "../script/script.ts";
import type { Shape } from "../script/shape.ts";
import { asOneWord, isExpansion, nameOf, partsOf, wordsOf } from "../script/tree.ts";

/** These commands fail without their one or two operands, so an empty operand was not meant to disappear. */
const NEEDS_ONE = /^(rm|rmdir|mkdir|touch|readlink|realpath)$/;
const NEEDS_TWO = /^(cp|mv|chmod|chown|chgrp|diff)$/;
/** These programs take a command, so a value in that position may be a whole command line. */
const RUNS_COMMAND = /^(sudo|doas|exec|env|nohup|nice|timeout|xargs|command|setsid)$/;
const COMPARISON = /^(==?|!=|-(eq|ne|lt|le|gt|ge|nt|ot|ef))$/;

/**
 * How a word is used, which says something about its value. `single` takes exactly one word. `test` is the operand of a
 * test such as `-f`, which is true if the operand disappears. `list` is a position that is meant to split.
 */
type WordUse = "single" | "number" | "test" | "path" | "folder" | "operand" | "echo" | "code" | "list" | "argument";

/** Quotes an expansion if it is certain to hold a single value, and otherwise says why not. */
export const quoteExpansion: Rule = (input) => {
  const { finding, script } = input;
  const part = script.at(finding.offset, "SimpleExpansion", "ParameterExpansion", "CommandExpansion");
  const word = part && script.parent(part);
  if (!part || word?.type !== "Word" || part.pos !== finding.offset) return "it is not clear how its value is used";
  if (part.text.startsWith("`") && part.text.includes('\\"')) return "quotes would change the escapes in its backticks";
  const [before, after] = [-1, 1].map((step) => partsOf(word)[partsOf(word).indexOf(part) + step]?.type);
  if (before === "DoubleQuoted" && after === "DoubleQuoted" && part.type !== "CommandExpansion") {
    return "the quotes around it may be meant as part of the text";
  }
  const verdict = decideQuoting(input, part, word);
  if (typeof verdict === "string" || verdict.edits.length > 0) return verdict;
  // One pair of quotes around the whole word reads better than a pair for each expansion.
  const isSafe = (other: WordPart): boolean => {
    const judged = decideQuoting(input, other, word);
    return typeof judged !== "string" && judged.edits.length === 0;
  };
  const whole = asOneWord(word) === `"${word.text}"` && partsOf(word).filter(isExpansion).every(isSafe);
  return { ...verdict, edits: surround(whole ? word : part, '"', '"') };
};

/** Decides how to quote one expansion, or says why not. A fix without edits means that plain quotes are right. */
function decideQuoting(input: RuleInput, part: WordPart, word: Word): Fix | string {
  const { script, values } = input;
  const shown = part.text.length > 30 || part.text.includes("\n") ? "the command's output" : part.text;
  const use = useOf(script, word);
  const isAlone = partsOf(word).every(isExpansion);
  const { kind, empty } = values.of(part);
  const quotes = fixWith();
  if (script.parent(word)?.type === "Assignment") return quotes;
  if (use === "code") {
    const isMadeForEval = part.type === "CommandExpansion" && printsShellCode(part.text.replace(/^(\$\(|`)\s*/, ""));
    return isMadeForEval ? quotes : `${shown} is run as code, which quotes could change`;
  }
  if (kind === "pattern") return `${shown} may hold a glob that is meant to expand`;
  if (use === "list" && isAlone) return `${shown} is split into a list here`;
  if (kind === "padded" && use !== "number" && !isEchoedAlone(script, word, kind)) {
    return `${shown} may have spaces around it, which quotes would keep`;
  }
  if (use === "single" || use === "number") {
    if (kind === "list") return `${shown} may hold several words`;
    const turnsTrue = isAlone && values.ofWord(word).empty !== "never" && mayPassWhenEmpty(input, word);
    return turnsTrue ? { edits: [], effect: `the test may now be true when ${shown} is empty; it was not` } : quotes;
  }
  if (use === "path" && kind !== "list") {
    // These commands fail without an operand but not with an empty one, so an empty value must still disappear.
    return (values.ofWord(word).empty !== "never" && unlessEmpty(script, word)) || quotes;
  }
  if (part.type !== "CommandExpansion" && changesSeparators(script))
    return "the script sets IFS, so it may split values on purpose";
  if (kind === "list" || (kind === "words" && !/^(echo|test|folder)$/.test(use))) {
    return `${shown} may hold several words that are meant to split`;
  }
  // Only a folder part of a path counts as one word, because the last part may be a glob.
  const isPathPart = partsOf(word).some(
    (other) => other.type === "Literal" && other.pos > part.pos && other.text.includes("/"),
  );
  if (kind === "unknown" && use !== "test" && use !== "folder" && !(isPathPart && part.type !== "CommandExpansion")) {
    return `nothing shows whether ${shown} is one word or several`;
  }
  if (empty === "never" || !isAlone || values.ofWord(word).empty === "never") return quotes;
  if (use === "test") {
    if (empty === "meant") return `${shown} may be empty, and quotes would then turn the test from true to false`;
    return { edits: [], effect: `the test is now false when ${shown} is empty; it was true` };
  }
  if (use === "folder" && empty === "maybe") {
    return { edits: [], effect: `cd no longer goes to the home folder when ${shown} is empty` };
  }
  if ((use === "operand" && empty === "maybe") || isEchoedAlone(script, word, kind)) return quotes;
  const fix = empty === "maybe" ? unlessEmpty(script, word) : undefined;
  return fix ?? `${shown} may be empty, and quotes would turn no argument into an empty one`;
}

/** Whether quotes could make a test true for an empty value. Unquoted, the operand disappears and the test fails. */
function mayPassWhenEmpty({ script, values }: RuleInput, word: Word): boolean {
  const test = script.parent(word);
  const words = test?.type === "Command" ? wordsOf(test) : [];
  const at = words.indexOf(word);
  const side = [-1, 1].find((step) => /^(==?|!=)$/.test(words[at + step]?.text ?? ""));
  const other = side && words[at + 2 * side];
  if (!other) return false;
  return words.some(({ text }) => /^(!=?|-o)$/.test(text)) || values.ofWord(other).empty !== "never";
}

/** Quotes a plain variable as `${x:+"$x"}`, so that an empty value still disappears. */
function unlessEmpty(script: Script, word: Word): Fix | undefined {
  // `set -u` would no longer stop the script when the variable is unset.
  if (script.hasOption("u", "nounset")) return undefined;
  const name = /^\$(\w+)$|^\$\{(\w+)\}$/.exec(word.text)?.slice(1).join("");
  return name ? fixWith(replace(word, `\${${name}:+"${word.text}"}`)) : undefined;
}

function useOf(script: Script, word: Word): WordUse {
  const owner = script.parent(word);
  if (owner?.type === "Redirect") return "single";
  if (owner?.type !== "Command") return "list";
  const words = wordsOf(owner);
  const at = words.indexOf(word);
  const name = nameOf(owner);
  if (name === "[" || name === "test") {
    const [before = "", after = ""] = [words[at - 1]?.text, words[at + 1]?.text];
    const operator = [before, after].find((text) => COMPARISON.test(text));
    if (operator) return operator.startsWith("-") ? "number" : "single";
    return before === "-z" ? "single" : /^-[b-np-zA-Z]$/.test(before) ? "test" : "argument";
  }
  if (/^(\.|source)$/.test(name) && at === 0) return "single";
  if (/^(dirname|basename)$/.test(name) && at === 0) return "path";
  if (/^(eval|ssh|su|trap|watch)$/.test(name)) return "code";
  const namesCommand = words.slice(0, at).every(({ text }) => /^[-\d]|=|\$/.test(text)) && partsOf(word).length === 1;
  if (RUNS_COMMAND.test(name) && namesCommand) return "code";
  if (name === "set") return "list";
  if (name === "cd") return "folder";
  if (name === "echo") return "echo";
  const operands = words.filter(({ text }) => !text.startsWith("-")).length;
  return operands <= (NEEDS_ONE.test(name) ? 1 : NEEDS_TWO.test(name) ? 2 : 0) ? "operand" : "argument";
}

/** Whether a word is the only argument of `echo`. Quotes are then safe, since `echo ""` prints the same as `echo`. */
function isEchoedAlone(script: Script, word: Word, kind: Shape["kind"]): boolean {
  const command = script.parent(word);
  return kind !== "padded" && command?.type === "Command" && nameOf(command) === "echo" && command.args.length === 1;
}

/** Whether the script sets IFS in order to split values. The common `IFS=$'\n\t'` is meant to split less. */
function changesSeparators(script: Script): boolean {
  return script.separatorSettings().some(({ text }) => !/=\$'\\n\\t'$/.test(text));
}

/** `[ -n $x ]` is true whatever the value, which cannot be what was meant. */
export const quoteTestedValue: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  const quoted = word && asOneWord(word);
  if (!word || !quoted) return "its operand is more than one value";
  return { edits: [replace(word, quoted)], effect: `the test is now false when ${word.text} is empty; it was true` };
};

/** Turns a bare `$@` or `$*` into `"$@"`, where the arguments are passed on. */
export const quoteArguments: Rule = ({ finding, script, values }) => {
  const word = script.at(finding.offset, "Word");
  if (!word) return "it is not clear how its value is used";
  const use = useOf(script, word);
  const array = /^\$\{(\w+)\[[@*]\]\}$/.exec(word.text)?.[1];
  if (!array && !/^\$([@*]|\{[@*]\})$/.test(word.text)) return "it may be meant to split the arguments again";
  const elements = (name: string): Shape[] =>
    script.mentions(name).flatMap(({ role, node }): Shape[] => {
      if (role === "used" || role === "named") return [];
      const words =
        node.type !== "Assignment" ? undefined : node.value.type === "Word" ? [node.value] : node.value.elements;
      return words?.map((each) => values.ofEach(each)) ?? [{ kind: "unknown", empty: "maybe" }];
    });
  const given = array ? elements(array) : [values.ofArguments(word)];
  if (use === "code" || changesSeparators(script) || given.length === 0) return "it may be meant to split them again";
  if (given.some(({ kind, empty }) => (kind !== "one" && !(kind === "words" && use === "echo")) || empty === "meant")) {
    return `${array ? "an element" : "an argument"} may hold several words or none, which quotes would change`;
  }
  if (use === "list" && !array) {
    // A package script gets all of dpkg's triggers in one argument, and splits it on purpose.
    if (script.parent(word)?.type !== "For" || /\btriggered\b/.test(script.text))
      return "the arguments are split into a list here";
    return { edits: [replace(word, '"$@"')], effect: "an argument with spaces is now one item of the loop" };
  }
  return fixWith(replace(word, array ? `"\${${array}[@]}"` : '"$@"'));
};
