import { singleQuoted } from "@gaia/core";
import type { ArithmeticExpression, Command, SyntaxNode, Word } from "unbash";
import { fixWith, insert, type Rule, replace } from "../change.ts";
import type { Script } from "../script/script.ts";
import { asOneWord, isConstant, isExpansion, nameOf, partsOf, wordsOf } from "../script/tree.ts";

const MAX_BRACE_WORDS = 20;
const VARIABLES: Readonly<Record<string, string>> = { EUID: "$(id -u)", UID: "$(id -ru)", HOSTNAME: "$(uname -n)" };

export const dropFunctionKeyword: Rule = ({ finding, script }) => {
  const definition = script.at(finding.offset, "Function");
  if (!definition) return undefined;
  const { pos, name } = definition;
  const hasParentheses = /^\s*\(\s*\)/.test(script.text.slice(name.end));
  return fixWith(replace({ pos, end: name.end }, hasParentheses ? name.text : `${name.text}()`));
};

/** `source` becomes `.`, which in sh takes no arguments and does not look in the current folder. */
export const replaceSource: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  const [file, argument] = command ? wordsOf(command) : [];
  if (!command?.name || !file || argument) return "sh cannot pass arguments to a sourced file";
  const isBare = isConstant(file) && !file.value.includes("/");
  const fix = fixWith(replace(command.name, "."), ...(isBare ? [insert(file.pos, "./")] : []));
  return isBare ? { ...fix, effect: `${file.value} is now taken from the current folder, and not from the PATH` } : fix;
};

/** `&>file` and `>&file` become `>file 2>&1`. */
export const splitRedirection: Rule = ({ finding, script, porting }) => {
  const redirect = script.at(finding.offset, "Redirect");
  if (!redirect?.target || redirect.descriptor || !/^(&>>?|>&)$/.test(redirect.operator)) return undefined;
  const { pos, operator, end } = redirect;
  const edits = [replace({ pos, end: pos + operator.length }, operator.replace("&", "")), insert(end, " 2>&1")];
  return { edits, effect: porting ? undefined : "under dash it now redirects both streams, as it did under bash" };
};

export const splitPipe: Rule = ({ finding, script }) => {
  const at = script.text.indexOf("|&", finding.offset);
  return at >= 0 && at - finding.offset < 2 ? fixWith({ pos: at, end: at + 2, text: "2>&1 |" }) : undefined;
};

/** `echo` with options or backslashes becomes `printf`. */
export const replaceEcho: Rule = ({ finding, script, porting }) => {
  const command = script.at(finding.offset, "Command");
  if (command?.name?.text !== "echo") return "it is not the shell's own echo";
  if (
    script.above(command, "CommandExpansion") &&
    /^-n \w$/.test(
      wordsOf(command)
        .map(({ text }) => text)
        .join(" "),
    )
  ) {
    return "it looks like a test of how echo behaves";
  }
  const words = wordsOf(command);
  const firstText = words.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = words.slice(0, firstText < 0 ? undefined : firstText);
  const letters = flags.map(({ text }) => text).join("");
  const texts = words.slice(flags.length);
  const escapes = /e[^E]*$/.test(letters);
  const hasBackslash = texts.some(({ value }) => value.includes("\\"));
  const printsValues = !escapes && !porting && !texts.every(isConstant);
  if ((!escapes && hasBackslash && !porting) || (printsValues && storesEscapes(script)))
    return "bash and dash print its backslashes differently";
  if (escapes && texts.some(({ value }) => /\\[xuUeEc]/.test(value)))
    return "sh's printf does not know all of its escapes";
  const isSingle = (word: Word): boolean => asOneWord(word) !== undefined && !partsOf(word).some(isExpansion);
  const joinsArguments =
    texts.length === 1 && texts[0]?.text === '"$@"' && script.mentions("IFS").length === 0 && !script.sharesShell;
  if (!texts.every(isSingle) && !joinsArguments)
    return "its unquoted words may be split, which printf would print differently";
  const format = texts.map(() => (escapes ? "%b" : "%s")).join(" ") + (letters.includes("n") ? "" : "\\n");
  const head = replace({ pos: command.name.pos, end: (flags.at(-1) ?? command.name).end }, `printf '${format}'`);
  let effect = escapes && !porting ? "under dash it no longer prints -e" : undefined;
  if (printsValues && script.sharesShell) effect = "under dash it no longer reads escapes, such as colours, in a value";
  return { edits: [head, ...(joinsArguments ? [replace(texts[0] as Word, '"$*"')] : [])], effect };
};

/** Whether a variable or a function is given text such as `\033[31m`, which dash's `echo` would turn into a colour. */
function storesEscapes(script: Script): boolean {
  const given = script.all("Function").flatMap((each) => script.callsOf(each).flatMap(wordsOf));
  return [...script.all("Assignment"), ...given].some(({ text }) =>
    /\\[0abcefnrtv]/.test(text.replace(/\$\(.*|`.*/s, "")),
  );
}

/** A here-string becomes a pipe, or a here-document for a command that must run in this shell. */
export const replaceHereString: Rule = ({ finding, script }) => {
  const redirect = script.at(finding.offset, "HereString");
  const owner = redirect && script.parent(redirect);
  const text = redirect?.target && asOneWord(redirect.target);
  if (!redirect || redirect.descriptor || !owner || !text) return undefined;
  const removal = { pos: script.text.slice(0, redirect.pos).trimEnd().length, end: redirect.end };
  const isProgram = owner.type === "Command" && !runsInShell(script, owner) && owner.pos < redirect.pos;
  const pipeline = script.parent(owner);
  const isFirst = pipeline?.type !== "Pipeline" || pipeline.commands[0] === owner;
  // With pipefail, a program that stops reading early would make the pipeline fail.
  if (isProgram && isFirst && !/\bpipefail\b/.test(script.text)) {
    return fixWith(insert(owner.pos, `printf '%s\\n' ${text} | `), replace(removal, ""));
  }
  const lineEnd = script.text.indexOf("\n", redirect.end);
  const rest = script.text.slice(redirect.end, lineEnd);
  const body = /^"([^"\\`]*)"$/.exec(text)?.[1];
  const isNested = script.above(redirect, "CommandExpansion", "HereDocBody");
  if (body === undefined || lineEnd < 0 || isNested || /["'\\(]|<</.test(rest) || /^EOF$/m.test(body)) return undefined;
  return fixWith(replace(redirect, "<<EOF"), insert(lineEnd, `\n${body}\nEOF`));
};

function runsInShell(script: Script, command: Command): boolean {
  const name = nameOf(command);
  const isOwn = script.all("Function").some((definition) => definition.name.value === name);
  return isOwn || script.sourcesFiles || /^(read|mapfile|readarray|eval|exec|source|\.|)$|\$/.test(name);
}

/** `(( ))` becomes an assignment or a test of `$(( ))`. */
export const replaceArithmeticCommand: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "ArithmeticCommand");
  if (!command?.expression) return undefined;
  const assignment = asAssignment(script, command.expression);
  if (assignment) {
    const isSeen = script.stopsOnError || script.statusIsRead(command);
    return isSeen
      ? "it fails when its value is 0, and the script may act on that"
      : fixWith(replace(command, assignment));
  }
  if (/\+\+|--|\*\*|,|\[/.test(command.body)) return undefined;
  return fixWith(replace(command, `[ "$((${command.body.trim()}))" -ne 0 ]`));
};

/** `for (( ))` becomes a `while` loop. */
export const replaceCountingLoop: Rule = ({ finding, script }) => {
  const loop = script.at(finding.offset, "ArithmeticFor");
  const last = loop?.body.commands.at(-1);
  if (!loop?.initialize || !loop.test || !loop.update || !last) return "the loop leaves out one of its three parts";
  const [start, step] = [loop.initialize, loop.update].map((part) => asAssignment(script, part));
  const header = /^for\s*\(\(.*?\)\)(?=\s*;?\s*do\b)/s.exec(script.source(loop))?.[0];
  if (
    !start ||
    !step ||
    !header ||
    !script.ownStatement(loop) ||
    last.background ||
    script.all("HereDoc", last).length > 0
  ) {
    return "the loop is not a plain counting one";
  }
  if (script.calls("continue").some((command) => script.contains(loop, command)))
    return "`continue` would skip the counting";
  const semicolon = /^\s*[;\n]/.test(script.text.slice(loop.pos + header.length)) ? "" : ";";
  const condition = `while [ "$((${script.source(loop.test)}))" -ne 0 ]${semicolon}`;
  return fixWith(
    replace({ pos: loop.pos, end: loop.pos + header.length }, start + script.separator(loop) + condition),
    insert(last.command.end, script.separator(last) + step),
  );
};

function asAssignment(script: Script, node: ArithmeticExpression): string | undefined {
  const target =
    node.type === "ArithmeticUnary" ? node.operand : node.type === "ArithmeticBinary" ? node.left : undefined;
  const name = target && /^[A-Za-z_]\w*$/.exec(script.source(target))?.[0];
  if (!name || !("operator" in node)) return undefined;
  if (node.type === "ArithmeticUnary")
    return /^(\+\+|--)$/.test(node.operator) ? `${name}=$((${name} ${node.operator[0]} 1))` : undefined;
  const operator = /^([-+*/%]?)=$/.exec(node.operator)?.[1];
  const value = script.source(node.right);
  if (operator === undefined) return undefined;
  if (operator === "") return /^(0|[1-9]\d*)$/.test(value) ? `${name}=${value}` : `${name}=$((${value}))`;
  return `${name}=$((${name} ${operator} ${node.right.type === "ArithmeticWord" ? value : `(${value})`}))`;
}

export const replaceOldArithmetic: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "ArithmeticExpansion");
  return part?.text.startsWith("$[") ? fixWith(replace(part, `$((${part.text.slice(2, -1)}))`)) : undefined;
};

/** `$'\t'` becomes a call of printf. A command substitution would lose a line break at the end. */
export const replaceEscapedString: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "AnsiCQuoted");
  if (!part || script.parent(part)?.type !== "Word") return undefined;
  if (/^[^\p{Cc}]*$/u.test(part.value.replaceAll("\n", ""))) return fixWith(replace(part, singleQuoted(part.value)));
  const format = part.text
    .slice(2, -1)
    .replaceAll("%", "%%")
    .replace(/\\(\\|[eE])/g, (all, next) => (next === "\\" ? all : "\\033"));
  const isPortable = !/\\[^\\abfnrtv0-7]|^-/.test(format) && !part.value.endsWith("\n");
  return isPortable ? fixWith(replace(part, `"$(printf '${format}')"`)) : "printf cannot write this string in sh";
};

/** Writes out `{a,b}` and a short `{1..5}`. */
export const expandBraces: Rule = ({ finding, script, porting }) => {
  const part = script.at(finding.offset, "BraceExpansion");
  const word = part && script.parent(part);
  if (!part || word?.type !== "Word" || script.all("BraceExpansion", word).length > 1) return undefined;
  const [, from, to] = /^\{(0|[1-9]\d*)\.\.([1-9]\d*)\}$/.exec(part.text) ?? [];
  const count = Number(to) - Number(from) + 1;
  if (count > MAX_BRACE_WORDS) return `it stands for ${count} words; count in a while loop instead`;
  const listed = /^\{[\w./,-]*,[\w./,-]*\}$/.test(part.text) ? part.text.slice(1, -1).split(",") : [];
  const items = count > 0 ? Array.from({ length: count }, (_, at) => String(Number(from) + at)) : listed;
  const [before, after] = [script.text.slice(word.pos, part.pos), script.text.slice(part.end, word.end)];
  if (items.length === 0 || /\$\w+$|\$\(|`/.test(before) || /\$\(|`/.test(after)) return undefined;
  const edits = [replace(word, items.map((item) => before + item + after).join(" "))];
  return { edits, effect: porting ? undefined : "under dash the braces now expand, as they did under bash" };
};

export const replaceBashVariable: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "SimpleExpansion", "ParameterExpansion");
  const name = /^\$\{?(\w+)(\[0\])?\}?$/.exec(part?.text ?? "")?.[1] ?? "";
  const text = name === "BASH_SOURCE" && !script.maybeSourced ? "$0" : VARIABLES[name];
  if (!part || !text || script.mentions(name).some(({ role }) => role !== "used")) return "sh has no such variable";
  const isBare = script.parent(part)?.type === "Word" && !script.above(part, "TestCommand");
  return fixWith(replace(part, isBare ? `"${text}"` : text));
};

export const replaceFileRead: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "CommandExpansion");
  const [redirect] = part ? script.all("Redirect", part) : [];
  return redirect && fixWith(insert(redirect.pos, "cat "));
};

export const replaceNegatedSet: Rule = ({ finding, script }) => {
  const at = script.text.indexOf("[^", finding.offset);
  return at === finding.offset ? fixWith({ pos: at + 1, end: at + 2, text: "!" }) : undefined;
};

/** `pipefail` can be removed only from a script that has no pipeline. */
export const dropPipefail: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  const kept =
    command && /^(set -[a-z]+)o pipefail$|^(set -[a-z]+) -o pipefail$/.exec(script.source(command))?.slice(1).join("");
  const hasPipes = script
    .all("Pipeline")
    .some(({ commands }: SyntaxNode & { commands: readonly unknown[] }) => commands.length > 1);
  if (!command || !script.source(command).includes("pipefail")) return "sh has no such option";
  if (hasPipes || script.sourcesFiles) return "without pipefail, a failure early in a pipeline would go unnoticed";
  return kept ? fixWith(replace(command, kept)) : "the script has no pipeline, so you can remove this option";
};
