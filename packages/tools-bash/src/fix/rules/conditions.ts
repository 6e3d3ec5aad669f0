import type { SyntaxNode, TestExpression, Word } from "unbash";
import type { Edit } from "../../lint/lines.ts";
import { fixWith, type Rule, replace, surround } from "../change.ts";
import type { Script } from "../script/script.ts";
import { asOneWord, isConstant, isExpansion, nameOf, partsOf, wordsOf } from "../script/tree.ts";

const UNARY = /^-[bcdefghLnprSstuwxz]$/;
const BINARY = /^(==?|!=|-(eq|ne|lt|le|gt|ge))$/;

/** Shell text for a condition, with the operator that joins its top level, if it has several tests. */
interface Condition {
  text: string;
  operator?: string;
}

/** `[ a -a b ]` becomes `[ a ] && [ b ]`. */
export const splitTest: Rule = ({ finding, script, values }) => {
  const command = script.at(finding.offset, "Command");
  if (!command || !/^(\[|test)$/.test(nameOf(command)) || command.prefix.length > 0) return undefined;
  const isBracket = nameOf(command) === "[";
  const words = wordsOf(command).slice(0, isBracket ? -1 : undefined);
  const [open, close] = isBracket ? ["[ ", " ]"] : ["test ", ""];
  let at = 0;
  const peek = (ahead = 0): string => words[at + ahead]?.value ?? "";
  const primary = (): Condition | undefined => {
    if (peek() === "(") {
      at += 1;
      const inner = list("-o");
      return words[at++]?.value === ")" ? inner : undefined;
    }
    const start = at;
    if (peek() === "!" && !BINARY.test(peek(1))) at += 1;
    if (peek() === "(") return undefined;
    at += BINARY.test(peek(1)) || /^-(nt|ot|ef)$/.test(peek(1)) ? 3 : UNARY.test(peek()) ? 2 : 1;
    const texts = words.slice(start, at).map(({ text }) => text);
    return at > words.length ? undefined : { text: open + texts.join(" ") + close };
  };
  const list = (joiner: "-a" | "-o"): Condition | undefined => {
    const operand = (): Condition | undefined => (joiner === "-o" ? list("-a") : primary());
    const operands = [operand()];
    const breaks: string[] = [];
    while (peek() === joiner) {
      const gap = script.text.slice(words[at - 1]?.end, words[at + 1]?.pos);
      breaks.push(/\n[ \t]*/.exec(gap)?.[0] ?? " ");
      at += 1;
      operands.push(operand());
    }
    return join(operands, joiner === "-o" ? "||" : "&&", breaks);
  };
  const condition = list("-o");
  // With four operands, a leading `!` negates all the rest.
  const negatesAll = words.length === 4 && words[0]?.value === "!";
  if (!condition || at !== words.length || negatesAll) return "its operands cannot be told apart for certain";
  const skippable = script.all("CommandExpansion", command).filter(({ pos }) => pos > finding.offset);
  const isPure = (node: SyntaxNode): boolean =>
    script
      .all("Command", node)
      .every((inner) => /^(readlink|dirname|basename|id|uname|cat|echo|pwd|stat|ls|wc)$/.test(nameOf(inner)));
  if (!skippable.every(isPure)) return "a command in its later test would no longer always run";
  if (command.redirects.length > 0) return "its redirection would apply to one of the tests only";
  const fix = placeCondition(script, command, condition);
  const mayBeEmpty = words.find((word) => partsOf(word).every(isExpansion) && values.ofWord(word).empty !== "never");
  return typeof fix === "object" && mayBeEmpty
    ? { ...fix, effect: `an empty ${mayBeEmpty.text} now spoils one of the tests only, and not all of them` }
    : fix;
};

/** `[[ ]]` becomes `[ ]`, or `case` where it matches a pattern. */
export const replaceDoubleBrackets: Rule = ({ finding, script, values }) => {
  const test = script.at(finding.offset, "TestCommand");
  if (!test) return undefined;
  let effect: string | undefined;
  const number = (word: Word): string | undefined => {
    if (isConstant(word)) return /^-?(0|[1-9]\d*)$/.test(word.value) ? word.text : undefined;
    // `[[ ]]` evaluates arithmetic such as `$a+1`, and `[ ]` does not.
    const parts = partsOf(word).flatMap((part): readonly SyntaxNode[] =>
      part.type === "DoubleQuoted" ? part.parts : [part],
    );
    if (!parts.every(isExpansion)) return undefined;
    const name = /^"?\$\{?(\w+)\}?"?$/.exec(word.text)?.[1];
    // In `[[ ]]` an empty value counts as 0, where `[ ]` fails.
    return name && values.ofWord(word).empty !== "never" ? `"\${${name}:-0}"` : asOneWord(word);
  };
  const convert = (node: TestExpression): Condition | undefined => {
    if (node.type === "TestGroup") return convert(node.expression);
    if (node.type === "TestLogical") return join(node.operands.map(convert), node.operator);
    if (node.type === "TestNot") {
      const inner = convert(node.operand);
      if (!inner || node.negations.length % 2 === 0) return inner;
      if (/^\[ -[a-zA-Z] /.test(inner.text) && !inner.operator) return { text: inner.text.replace("[", "[ !") };
      return { text: `! ${inner.operator || inner.text.startsWith("!") ? `{ ${inner.text}; }` : inner.text}` };
    }
    if (node.type === "TestUnary") {
      const { operator, operand } = node;
      if (operator === "-v" && /^[A-Za-z_]\w*$/.test(operand.text)) return { text: `[ -n "\${${operand.text}+x}" ]` };
      const word = asOneWord(operand);
      return word && UNARY.test(operator) ? { text: `[ ${operator} ${word} ]` } : undefined;
    }
    const { operator, left, right } = node;
    if (!BINARY.test(operator)) return undefined;
    const [first, second] = [left, right].map(operator.startsWith("-") ? number : asOneWord);
    const isPattern = partsOf(right).some(
      (part) => part.type === "Glob" || (isExpansion(part) && values.of(part).kind === "pattern"),
    );
    if (first && isPattern && !operator.startsWith("-") && !/[@+!?*]\(/.test(right.text)) {
      const [matched, other] = operator === "!=" ? ["false", "true"] : ["true", "false"];
      return { text: `case ${first} in ${right.text}) ${matched} ;; *) ${other} ;; esac` };
    }
    if (!operator.startsWith("-") && partsOf(right).some(isExpansion))
      effect = `${right.text} is now compared as text, and no longer as a pattern`;
    return first && second ? { text: `[ ${first} ${operator === "==" ? "=" : operator} ${second} ]` } : undefined;
  };
  const condition = convert(test.expression);
  const fix = condition && placeCondition(script, test, condition);
  return typeof fix === "object" ? { ...fix, effect } : fix;
};

export const replaceDoubleEquals: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  // Inside `[[ ]]` the operator is not a word, and is replaced together with the brackets.
  return word?.text === "==" ? fixWith(replace(word, "=")) : undefined;
};

/** ShellCheck's fix drops the `x` from `[ x$a = xb ]`. That is refused where an unquoted value may be empty. */
export const dropComparisonPrefix: Rule = ({ finding, script, suggested }) => {
  const command = script.at(finding.offset, "Command", "TestCommand");
  if (command?.type !== "Command") return { edits: suggested };
  const words = wordsOf(command);
  if (words.some((word) => partsOf(word).some(isExpansion))) return "the prefix keeps an unquoted empty value in place";
  const operands = words.filter(({ text }, at) => text !== "]" && (at > 0 || text !== "!"));
  return operands.length > 3
    ? "in a longer test, the prefix keeps a value from being read as an operator"
    : { edits: suggested };
};

/** `[ ! -z x ]` becomes `[ -n x ]`, and the reverse. */
export const dropNegation: Rule = ({ finding, script }) => {
  const [text, flag] = /^!\s+-([nz])(?=\s+"[^"@]*"\s)/.exec(script.text.slice(finding.offset)) ?? [];
  if (!text) return "its operand is not quoted, so the other test would differ for an empty value";
  return fixWith({ pos: finding.offset, end: finding.offset + text.length, text: flag === "z" ? "-n" : "-z" });
};

/** The shell gives `&&` and `||` the same precedence, so a mix of them needs braces. */
function join(operands: (Condition | undefined)[], operator: string, breaks: string[] = []): Condition | undefined {
  if (operands.includes(undefined)) return undefined;
  if (operands.length === 1) return operands[0];
  const texts = (operands as Condition[]).map(({ text, operator: inner }, at) => {
    const grouped = inner && inner !== operator ? `{ ${text}; }` : text;
    return at === 0 ? grouped : ` ${operator}${breaks[at - 1] ?? " "}${grouped}`;
  });
  return { text: texts.join(""), operator };
}

/** Puts a condition in the place of one command, with braces if its neighbours would otherwise bind to a part of it. */
function placeCondition(script: Script, node: SyntaxNode, { text, operator }: Condition): ReturnType<Rule> {
  const isList = operator !== undefined || text.startsWith("!");
  if (
    isList &&
    (script.stopsOnError || script.sharesShell) &&
    !script.isTested(node) &&
    !endsTestedFunction(script, node)
  ) {
    return "under set -e, the script would no longer stop when this test fails";
  }
  const parent = script.parent(node);
  const fitsList =
    parent?.type === "AndOr" &&
    (!operator || parent.operators.slice(0, parent.commands.indexOf(node as never)).every((each) => each === operator));
  const edits: Edit[] = [replace(node, text)];
  const needsBraces = isList && parent?.type !== "Statement" && !fitsList;
  return fixWith(...edits, ...(needsBraces || parent?.type === "Function" ? surround(node, "{ ", "; }") : []));
}

/** Whether a command is the last in its function. Its status then becomes the call's, where `set -e` still sees it. */
function endsTestedFunction(script: Script, node: SyntaxNode): boolean {
  const body = script.above(node, "Function")?.body;
  return body?.type === "BraceGroup" && body.body.commands.at(-1)?.command === node;
}
