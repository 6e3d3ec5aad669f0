import type { Command, Word, WordPart } from "unbash";
import { type Fix, fixWith, type Rule, type RuleInput, replace, surround } from "../change.ts";
import { printsShellCode } from "../script/outputs.ts";
import type { Script } from "../script/script.ts";
import type { Shape } from "../script/shape.ts";
import { asOneWord, isExpansion, nameOf, parameterOf, partsOf, wordsOf } from "../script/tree.ts";

/** These fail without their operands, so an empty one cannot have been meant to vanish. */
const NEEDS_OPERANDS =
  /^(cp|mv|ln|rm|rmdir|mkdir|touch|chmod|chown|chgrp|install|cmp|diff|stat|readlink|realpath|kill)$/;
const COMPARISON = /^(==?|!=|-(eq|ne|lt|le|gt|ge|nt|ot|ef))$/;

/**
 * What the place of a word says of its value. A `single` place takes exactly one word. `test` is the operand of a test
 * such as `-f`, which is true when the operand vanishes. A `list` place is there to split.
 */
type Place = "single" | "number" | "test" | "folder" | "operand" | "echo" | "code" | "list" | "argument";

/** Quotes an expansion if that can only keep one value together, and otherwise says why not. */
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
  const verdict = judge(input, part, word);
  if (typeof verdict === "string" || verdict.edits.length > 0) return verdict;
  // One pair of quotes around the whole word reads better than a pair for each expansion.
  const isSafe = (other: WordPart): boolean => {
    const judged = judge(input, other, word);
    return typeof judged !== "string" && judged.edits.length === 0;
  };
  const whole = asOneWord(word) === `"${word.text}"` && partsOf(word).filter(isExpansion).every(isSafe);
  return { ...verdict, edits: surround(whole ? word : part, '"', '"') };
};

/** A fix without edits means that plain quotes are right. */
function judge({ script, values }: RuleInput, part: WordPart, word: Word): Fix | string {
  const shown = part.text.length > 30 || part.text.includes("\n") ? "the command's output" : part.text;
  const place = placeOf(script, word);
  const isAlone = partsOf(word).every(isExpansion);
  const { kind, empty } = values.of(part);
  const quotes = fixWith();
  if (script.parent(word)?.type === "Assignment") return quotes;
  if (place === "code") {
    const isMadeForEval = part.type === "CommandExpansion" && printsShellCode(part.text.replace(/^(\$\(|`)\s*/, ""));
    return isMadeForEval ? quotes : `${shown} is read again as code, which quotes could change`;
  }
  if (kind === "pattern") return `${shown} may hold a glob that is meant to expand`;
  if (place === "list" && isAlone) return `${shown} is split into a list here`;
  if (kind === "padded" && place !== "number" && !isEchoedAlone(script, word, kind)) {
    return `${shown} has spaces around it on some systems, which quotes would keep`;
  }
  if (place === "single" || place === "number") return kind === "list" ? `${shown} may hold several words` : quotes;
  if (changesSeparators(script)) return "the script sets IFS, so it may split values on purpose";
  if (kind === "list" || (kind === "words" && !/^(echo|test|folder)$/.test(place))) {
    return `${shown} may hold several words that are meant to split`;
  }
  const isPathPart = partsOf(word).some((other) => other.type === "Literal" && other.text.includes("/"));
  if (
    kind === "unknown" &&
    place !== "test" &&
    place !== "folder" &&
    !(isPathPart && part.type !== "CommandExpansion")
  ) {
    return `nothing shows whether ${shown} is one word or several`;
  }
  if (empty === "never" || !isAlone || values.ofWord(word).empty === "never") return quotes;
  if (place === "test") {
    if (empty === "meant") return `${shown} may be empty, and quotes would then turn the test from true to false`;
    return { edits: [], effect: `the test is now false when ${shown} is empty; it was true` };
  }
  if (place === "folder" && empty === "maybe") {
    return { edits: [], effect: `cd no longer goes to the home folder when ${shown} is empty` };
  }
  if ((place === "operand" && empty === "maybe") || isEchoedAlone(script, word, kind)) return quotes;
  const name = /^\$(\w+)$|^\$\{(\w+)\}$/.exec(word.text)?.slice(1).join("");
  if (!name || empty === "meant") return `${shown} may be empty, and quotes would turn no argument into an empty one`;
  return fixWith(replace(part, `\${${name}:+"${part.text}"}`));
}

function placeOf(script: Script, word: Word): Place {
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
  if (/^(\.|source|dirname|basename)$/.test(name) && at === 0) return "single";
  if (/^(eval|ssh|su|trap|watch)$/.test(name)) return "code";
  if (name === "set") return "list";
  if (name === "cd") return "folder";
  return name === "echo" ? "echo" : NEEDS_OPERANDS.test(name) ? "operand" : "argument";
}

/** `echo ""` prints the same as `echo`. */
function isEchoedAlone(script: Script, word: Word, kind: Shape["kind"]): boolean {
  const command = script.parent(word);
  return kind !== "padded" && command?.type === "Command" && nameOf(command) === "echo" && command.args.length === 1;
}

/** `IFS=, read` holds for one command only, and `IFS=$'\n\t'` is there to split less. */
function changesSeparators(script: Script): boolean {
  return script.mentions("IFS").some(({ role, node }) => {
    const command = script.parent(node) as Command;
    return (
      role === "assigned" && !(command.name && node.pos < command.name.pos) && !/=\$'\\n\\t'$/.test(script.source(node))
    );
  });
}

/** Turns a bare `$@` or `$*` into `"$@"`, where the arguments are passed on. */
export const quoteArguments: Rule = ({ finding, script, values }) => {
  const word = script.at(finding.offset, "Word");
  if (!word) return "it is not clear how its value is used";
  const place = placeOf(script, word);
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
  if (place === "code" || changesSeparators(script) || given.length === 0) return "it may be meant to split them again";
  if (
    given.some(({ kind, empty }) => (kind !== "one" && !(kind === "words" && place === "echo")) || empty === "meant")
  ) {
    return `${array ? "an element" : "an argument"} may hold several words or none, which quotes would change`;
  }
  // dpkg, for one, passes a whole list as a single argument.
  if (place === "list" && !array) return "the arguments are split into a list here";
  return fixWith(replace(word, array ? `"\${${array}[@]}"` : '"$@"'));
};

/** Quotes an expansion in a pattern, if the script's own text shows that it holds no wildcard. */
export const quoteInPattern: Rule = ({ finding, script, values }) => {
  const part = script.at(finding.offset, "SimpleExpansion", "ParameterExpansion");
  if (!part || part.pos !== finding.offset) return "it may be meant to match as a pattern";
  const isLiteral = (name: string, depth: number): boolean => {
    const makers = script.mentions(name).filter(({ role }) => role !== "used" && role !== "named");
    const isText = ({ node }: (typeof makers)[number]): boolean =>
      node.type === "Assignment" &&
      !/`|\$\(|\\/.test(node.text) &&
      [...node.text.matchAll(/\$\{?([\w@*]+)/g)].every(([, inner = ""]) => depth < 3 && isLiteral(inner, depth + 1));
    return /^(HOME|PWD)$/.test(name) || (makers.length > 0 && makers.every(isText));
  };
  const isPlain = values.of(part).kind !== "pattern" && isLiteral(parameterOf(part) ?? "", 0);
  return isPlain ? fixWith(...surround(part, '"', '"')) : `${part.text} may be meant to match as a pattern`;
};

/** Quotes a pattern that is assigned, or meant for a program. The shell passed it on as it is, unless a file matched. */
export const quoteForProgram: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  return word && /^[^\s'"\\$`~{]+$/.test(word.text) ? fixWith(...surround(word, "'", "'")) : undefined;
};

/** The arguments of `:` are thrown away, so quotes change nothing. */
export const quoteDefault: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "ParameterExpansion");
  return part && !/['\\~]/.test(part.text) ? fixWith(...surround(part, '"', '"')) : "quotes would change its default";
};

/** Where the arguments end up in one string, `$*` says so. */
export const joinArguments: Rule = ({ finding, script }) => {
  const holder = finding.code === 2124 ? script.at(finding.offset, "Assignment") : script.at(finding.offset, "Word");
  const command = holder && script.parent(holder);
  const isJoined = holder?.type === "Assignment" || (command?.type === "Command" && nameOf(command) === "echo");
  if (!holder || !isJoined) return "the command gets several arguments here, and may rely on that";
  if (script.mentions("IFS").some(({ node }) => !script.above(node, "Command")?.name)) {
    return "the script sets IFS, which $* would put between the arguments";
  }
  const expansions = [...script.all("SimpleExpansion", holder), ...script.all("ParameterExpansion", holder)];
  const edits = expansions.flatMap((part) => {
    const at = /^\$\{?(\w+\[)?(?=@)/.exec(part.text)?.[0].length;
    const isOwn = script.above(part, "Command") === command;
    return at && isOwn ? [replace({ pos: part.pos + at, end: part.pos + at + 1 }, "*")] : [];
  });
  return fixWith(...edits);
};

/** Braces that are plain text get quotes, which say so. */
export const quoteBraces: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  const isText =
    word &&
    partsOf(word).every(({ type }) => type !== "BraceExpansion") &&
    !/^[{}]$|\}$/.test(word.text.replace(/\{.*\}/, ""));
  if (!isText) return "a `;` or a line break may be missing before the brace";
  const { offset } = finding;
  const pair = [...word.text.matchAll(/\{[\w.@^-]*\}/g)].find(
    ({ index, 0: text }) => offset === word.pos + index || offset === word.pos + index + text.length - 1,
  );
  if (!pair) return fixWith({ pos: offset, end: offset, text: "\\" });
  return fixWith(...surround({ pos: word.pos + pair.index, end: word.pos + pair.index + pair[0].length }, "'", "'"));
};

/** Backticks become `$( )`, without the escapes that only backticks need. */
export const replaceBackticks: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "CommandExpansion");
  if (!part?.text.startsWith("`") || part.pos !== finding.offset) return "its backticks are nested in others";
  const body = part.text.slice(1, -1);
  if (/(^|\s)#[^\n]*$|<</.test(body)) return "a comment or here-document in the backticks would swallow the `)`";
  const inQuotes = script.parent(part)?.type === "DoubleQuoted";
  if (body.includes('\\"') && !inQuotes && script.above(part, "DoubleQuoted", "HereDocBody")) {
    return "shells differ on the escaped quotes in these backticks";
  }
  const escapes = [...body.matchAll(/\\(.)/gs)].filter(([, next = ""]) => (inQuotes ? '\\`$"' : "\\`$").includes(next));
  const at = (pos: number): { pos: number; end: number } => ({ pos, end: pos + 1 });
  return fixWith(
    replace(at(part.pos), body.startsWith("(") ? "$( " : "$("),
    ...escapes.map(({ index }) => replace(at(part.pos + 1 + index), "")),
    replace(at(part.end - 1), ")"),
  );
};
