import type { Command, CommandExpansionPart, SyntaxNode } from "unbash";
import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { type Argument, expandWords, MAX_ARGUMENTS } from "./expand-word.ts";
import type { HarmlessUse } from "./harmless/harmless-use.ts";
import { hasOption, matchUse, valuesOf } from "./harmless/match-use.ts";
import { BUILTINS } from "./harmless/shell-uses.ts";
import { type HarmlessCall, harmlessCall, runsSystemProgram, tableEntry } from "./harmless-call.ts";
import { innerCommands } from "./inner-commands.ts";
import { programFile } from "./program-file.ts";
import type { ShellView } from "./shell-view.ts";
import { type ShellWord, shellWord } from "./shell-word.ts";

const TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 1024 * 1024;
/** Filters whose output is some of their input's lines, whole. */
const PICKS_LINES: readonly RegExp[] = [
  /^[ef]?grep(\0-[EFivwx]+)*\0[^-\0][^\0]*$/,
  /^(head|tail)(\0-\d+|\0-n\0?\+?\d+)?$/,
  /^(sort(\0-[fhnruV]+)*|uniq)$/,
];
const PICKS_ONE_LINE = /^(head|tail)\0-(n\0?)?1$/;
/** Bash and xargs split other names, expand them, or take quotes out of them. */
const PLAIN_NAME = /^[^\s"'\\*?[(\0]+$/;
const XARGS: HarmlessUse = {
  commands: "xargs",
  effect: "reads",
  syntax: { optionsFirst: true },
  options: "-0r -dILnP= --null --no-run-if-empty --max-args= --max-procs=",
  values: { "-d": /^(\\n|\n)$/, "-I": /^(\{\}|%|@|_)$/, "-P --max-procs": /^[1-9]\d?$/ },
  operands: "text",
};

/** How a list is cut into names: at blanks, at the ends of lines, or at NULs. */
type Separator = "blank" | "\n" | "\0";

/**
 * The names that a substitution such as `$(ls -t *.log | head -3)` can give. Undefined for any other, and for a quoted
 * one that could be several lines.
 */
export async function substitutedNames(
  { script }: CommandExpansionPart,
  quoted: boolean,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  const [only, ...more] = script?.commands ?? [];
  if (!only || more.length > 0 || only.background) return undefined;
  const { command } = only;
  const stages = command.type === "Pipeline" ? command.commands : [command];
  // `time` and `|&` add text of their own.
  if (command.type === "Pipeline" && (command.prefixes.length > 0 || command.operators.includes("|&")))
    return undefined;
  const names = await namesFrom(stages, quoted ? "\n" : "blank", folder, view);
  const picksOne = PICKS_ONE_LINE.test(spelled(stages.at(-1)));
  return quoted && !picksOne && names?.length !== 1 ? undefined : names;
}

/** Judges `… | xargs grep` or `find -exec grep` as that `grep` with the names that it would get. */
export async function handedOnCall(call: Call, view: ShellView): Promise<HarmlessCall | undefined> {
  const [program, ...args] = call.words;
  const [folder, ...others] = call.folders ?? [];
  if (!view.namesOf || !program || folder === undefined || others.length > 0) return undefined;
  if (!listed("xargs find", program.value)) return undefined;
  const { own, commands: [inner, ...more] = [] } = innerCommands(program.value, args);
  if (!inner || more.length > 0 || !(await runsSystemProgram(call, view))) return undefined;
  // Without a command, xargs only joins the lines.
  if (own.length === args.length) return (await xargsOptions(own, folder, view)) && looks({ restrictions: [] });
  const entry = tableEntry({ ...call, words: [...inner] });
  if (!entry || listed(BUILTINS, entry.name)) return undefined;

  const handed =
    program.value === "find" ? await foundNames(call, own, folder, view) : await pipedNames(call, own, folder, view);
  if (!handed) return undefined;
  const { names, placeholder } = handed;
  const list: ShellWord = { value: "", text: "", dependsOn: "state", tilde: false, single: false, names };
  const words = placeholder ? inner.map((word) => (word.value === placeholder ? list : word)) : [...inner, list];
  // The placeholder is also replaced within a word, which may be one that a glob or a variable gives.
  const rest = await expandWords(
    words.filter((word) => word !== list),
    folder,
    view,
  );
  if (!rest || (placeholder && rest.args.some(({ text }) => text.includes(placeholder)))) return undefined;
  const verdict = await harmlessCall({ ...call, words }, view);
  return verdict?.onlyReads ? looks(verdict) : undefined;
}

/** No `run:` rule covers such a call: one for `xargs` would say nothing of what it runs. */
function looks({ restrictions, obstacle }: Pick<HarmlessCall, "restrictions" | "obstacle">): HarmlessCall {
  return { onlyReads: true, rules: [], named: false, restrictions, obstacle };
}

interface Handed {
  names: string[];
  /** The word that stands for the names. Without one, they come last. */
  placeholder?: string;
}

async function xargsOptions(
  own: readonly ShellWord[],
  folder: string,
  view: ShellView,
): Promise<{ separator: Separator; placeholder?: string } | undefined> {
  const expansion = await expandWords(own, folder, view);
  const match = expansion && matchUse(XARGS, expansion.args);
  if (!match || match.operands.length > 0) return undefined;
  const [byNul, byLine] = [hasOption(match, "-0 --null"), hasOption(match, "-d")];
  const [placeholder, ...more] = valuesOf(match, "-I");
  // Of options that exclude each other, the last counts.
  if ((byNul && byLine) || more.length > 0 || (placeholder && hasOption(match, "-L -n --max-args"))) return undefined;
  return { separator: byNul ? "\0" : byLine ? "\n" : "blank", placeholder };
}

async function pipedNames(
  { pipedFrom }: Call,
  own: readonly ShellWord[],
  folder: string,
  view: ShellView,
): Promise<Handed | undefined> {
  const options = await xargsOptions(own, folder, view);
  const names = options && pipedFrom && (await namesFrom(pipedFrom, options.separator, folder, view));
  return names && { names, placeholder: options?.placeholder };
}

async function foundNames(
  call: Call,
  own: readonly ShellWord[],
  folder: string,
  view: ShellView,
): Promise<Handed | undefined> {
  const [program, ...args] = call.words;
  // What follows -exec depends on its exit status, so only one at the very end can be swapped for -print0.
  const isLast = args[own.length]?.value === "-exec" && own.every((word, index) => word === args[index]);
  if (!program || !isLast || own.some(({ value }) => /^-(print|ls$|quit$)/.test(value))) return undefined;
  // Bash may give find other words than these, such as an earlier `;`.
  const command = await expandWords(args.slice(own.length + 1, -1), folder, view);
  if (!command || command.args.some(({ text }) => text === ";" || text === "+")) return undefined;
  const print: ShellWord = { value: "-print0", text: "-print0", dependsOn: "nothing", tilde: false, single: true };
  const names = await listedBy({ ...call, words: [program, ...own, print] }, "\0", folder, view);
  return names && { names, placeholder: "{}" };
}

/** All that the first stage lists, since the others only pick from that. */
async function namesFrom(
  [first, ...filters]: readonly SyntaxNode[],
  separator: Separator,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  if (!isPlainCall(first) || (separator === "\0" && filters.length > 0)) return undefined;
  if (!filters.every((filter) => PICKS_LINES.some((picks) => picks.test(spelled(filter))))) return undefined;
  const words = first.name ? [first.name, ...first.args].map(shellWord) : [];
  return listedBy({ text: "", assignments: [], words, fed: false, folders: [folder] }, separator, folder, view);
}

/** Runs a call that lists files, if it may run unasked anyway. */
async function listedBy(
  call: Call,
  separator: Separator,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  const { workspace, context, env } = view;
  const [program, ...words] = call.words;
  // Nothing is run to find out what the listing itself is given, and a loop's values would all be given at once.
  const variables = new Map([...(view.variables ?? [])].filter(([, { loops }]) => !loops));
  const plain = { ...view, namesOf: undefined, variables };
  const args = (await expandWords(words, folder, plain))?.args;
  if (!program || !args || !listsFiles(call, args)) return undefined;
  const verdict = await harmlessCall(call, plain);
  if (!verdict?.onlyReads || verdict.obstacle || !verdict.restrictions) return undefined;
  for (const { scope } of verdict.restrictions) if (!(await context.permitted(scope))) return undefined;
  const file = await programFile(program.value, folder, view);
  if (!file) return undefined;
  const options = { cwd: folder, env, signal: context.signal, timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
  const result = await workspace.run([file.path, ...args.map(({ text }) => text)], options).catch(() => undefined);
  context.signal.throwIfAborted();
  return result && !result.timedOut && !result.truncated ? namesIn(result.stdout, separator) : undefined;
}

function listsFiles(call: Call, args: readonly Argument[]): boolean {
  const { name = "?", subcommand = [], uses: [use] = [] } = tableEntry(call) ?? {};
  const search = name === "grep" && use && matchUse(use, args);
  if (search) return hasOption(search, "-l -L --files-with-matches --files-without-match");
  return listed("find ls which", name) || subcommand[0] === "ls-files";
}

function namesIn(output: string, separator: Separator): string[] | undefined {
  const names = output.split(separator === "blank" ? "\n" : separator).filter(Boolean);
  // A name that is not UTF-8 cannot be looked up again.
  const fits = (name: string): boolean =>
    !/[\uFFFD\0\x01]/.test(name) && (separator !== "blank" || PLAIN_NAME.test(name));
  return names.length <= MAX_ARGUMENTS && names.every(fits) ? names : undefined;
}

function isPlainCall(node: SyntaxNode | undefined): node is Command {
  if (node?.type !== "Command" || node.prefix.length > 0) return false;
  return node.redirects.every(
    (each) =>
      each.type === "Redirect" &&
      each.descriptor?.type === "FileDescriptor" &&
      `${each.descriptor.value}${each.operator}${each.target?.text}` === "2>/dev/null",
  );
}

/** The words of a call with NULs between, or nothing if they are not plain text. */
function spelled(node: SyntaxNode | undefined): string {
  const words = isPlainCall(node) && node.name ? [node.name, ...node.args].map(shellWord) : [];
  return words.every(({ dependsOn }) => dependsOn === "nothing") ? words.map(({ value }) => value).join("\0") : "";
}
