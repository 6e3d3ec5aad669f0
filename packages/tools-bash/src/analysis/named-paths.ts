import { resolve } from "@gaia/core/path";
import type { SyntaxNode } from "unbash";
import { listed, programName } from "./argument-tests.ts";
import { AWKS } from "./program-rules.ts";
import { type ShellWord, shellWord } from "./shell-word.ts";

interface TextArguments {
  programs: string;
  /** Options whose value is text. */
  text: RegExp;
  /** If the first operand is a pattern or program: the options that give it instead. */
  instead?: RegExp;
  /** Options whose value is a file, and so is not that operand. */
  file?: RegExp;
}

/** Where a word that begins with a slash is not a path. */
const TEXT_ARGUMENTS: readonly TextArguments[] = [
  {
    programs: "sed gsed",
    text: /^(-[nErsuz]*e|--expression|-l)$/,
    instead: /^(-[nErsuz]*[ef]|--expression|--file)/,
    file: /^(-[nErsuz]*f|--file)$/,
  },
  {
    programs: AWKS,
    text: /^(-F|-e|--source|--field-separator)$/,
    instead: /^(-[fe]|--file|--source)/,
    file: /^(-[fv]|--file)$/,
  },
  {
    programs: "grep egrep fgrep zgrep rg",
    text: /^(-[a-zA-Z]*[emABC]|-[gt]|--(regexp|include|exclude|exclude-dir|glob|type|max-count|context))$/,
    instead: /^(-[a-zA-Z]*[ef]$|-[ef]|--regexp|--file)/,
    file: /^(-[a-zA-Z]*f|--file)$/,
  },
  { programs: "find gfind", text: /^-(i?(name|path|wholename|regex|lname)|printf)$/ },
  { programs: "cut paste", text: /^(-s?d|--(output-)?delimiters?)$/ },
  { programs: "sort join column", text: /^(-[ts]|--field-separator|--separator)$/ },
  { programs: "xargs read", text: /^(-r?d|--delimiter)$/ },
  { programs: "perl", text: /^-\w*[eE]$/ },
  { programs: "rsync tar", text: /^--(exclude|include)$/ },
];

/** The arguments of these are text, or assignments that are met as nodes of their own. */
const NO_PATHS = "tr expr export declare typeset local readonly";
const HOME_VARIABLE = /^\$(HOME\b|\{HOME(:?[-?=][^}]*)?\})/;

/** The arguments of a program that may be paths. Of `--name=value` and `name=value`, that is the value. */
export function pathArguments(program: string, args: readonly ShellWord[]): ShellWord[] {
  const name = programName(program);
  if (listed(NO_PATHS, name)) return [];
  const rule = TEXT_ARGUMENTS.find(({ programs }) => listed(programs, name));
  let patternAhead = rule?.instead !== undefined && !args.some(({ value }) => rule.instead?.test(value));
  return args.flatMap((word, index) => {
    const previous = args[index - 1]?.value ?? "";
    // `sort -s` and `column -t` take no value.
    const lone = listed("sort join column", name) && word.value.length > 1;
    if (rule?.text.test(previous) && !lone) return [];
    if (patternAhead && !word.value.startsWith("-") && !rule?.file?.test(previous)) {
      patternAhead = false;
      return [];
    }
    const [, key, value] = /^([\w-]+)=(.*)$/s.exec(word.value) ?? [];
    if (key === undefined || value === undefined) return [word];
    return rule?.text.test(key) ? [] : [{ ...word, value, tilde: value.startsWith("~") }];
  });
}

/** The words that may be paths in an assignment, a default value, a loop's list or a `[[ ]]`. */
export function pathWordsIn(node: SyntaxNode): ShellWord[] {
  switch (node.type) {
    case "Assignment": {
      if (node.name === "IFS") return [];
      const words = (node.value.type === "Word" ? [node.value] : node.value.elements).map(shellWord);
      if (!node.name.endsWith("PATH")) return words;
      return words.flatMap((word) =>
        word.value.split(":").map((value) => ({ ...word, value, tilde: value.startsWith("~") })),
      );
    }
    case "ParameterExpansion": {
      const { operation } = node;
      return operation?.type === "Default" && !operation.operator.endsWith("?") ? [shellWord(operation.operand)] : [];
    }
    case "For":
    case "Select":
      return (node.wordlist ?? []).map(shellWord);
    case "TestUnary":
      return /^-[nzvoR]$/.test(node.operator) ? [] : [shellWord(node.operand)];
    case "TestBinary":
      return /^-(nt|ot|ef)$/.test(node.operator) ? [node.left, node.right].map(shellWord) : [];
    default:
      return [];
  }
}

/**
 * The absolute paths that a word names, if it starts at `/` or the home folder, or climbs with `..`. Where a glob or
 * a variable follows, that is the folder before it.
 */
export function namedPaths(word: ShellWord, folders: readonly string[], home: string): string[] {
  const literal = word.dependsOn === "nothing";
  const homeMark = word.tilde ? /^~(?=\/|$)/ : word.dependsOn === "state" ? HOME_VARIABLE : undefined;
  const mark = homeMark?.exec(word.value)?.[0] ?? "";
  const rest = word.value.slice(mark.length);
  const varies = literal ? -1 : rest.search(/[$`*?[{]|[@+!]\(/);
  const path = (mark && home) + (varies < 0 ? rest : rest.slice(0, rest.lastIndexOf("/", varies) + 1));
  if (path.startsWith("/")) return [resolve(path)];
  return /^(\.\/)*\.\.(\/|$)|^[^\s]*\/\.\.(\/|$)/.test(path) ? folders.map((folder) => resolve(folder, path)) : [];
}
