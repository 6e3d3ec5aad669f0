import type { Command, CommandExpansionPart, SyntaxNode } from "unbash";
import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { type Argument, expandWords, MAX_ARGUMENTS } from "./expand-word.ts";
import { hasOption, matchUse } from "./harmless/match-use.ts";
import { harmlessCall, tableEntry } from "./harmless-call.ts";
import { programFile } from "./program-file.ts";
import type { ShellView } from "./shell-view.ts";
import { shellWord } from "./shell-word.ts";

const TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 1024 * 1024;
/** Filters whose output is some of their input's lines, whole. */
const PICKS_LINES: readonly RegExp[] = [
  /^[ef]?grep(\0-[EFivwx]+)*\0[^-\0][^\0]*$/,
  /^(head|tail)(\0-\d+|\0-n\0?\+?\d+)?$/,
  /^(sort(\0-[fhnruV]+)*|uniq)$/,
];
const PICKS_ONE_LINE = /^(head|tail)\0-(n\0?)?1$/;
const TELLS_FACT = /^(date|uname|whoami|id|nproc)(\0|$)|^hostname$/;
/** Bash and xargs split other names, expand them, or take quotes out of them. */
const PLAIN_NAME = /^[^\s"'\\*?[(\0]+$/;

/** How a list is cut into names: at blanks, at the ends of lines, or at NULs. */
export type Separator = "blank" | "\n" | "\0";

/**
 * The names that a substitution such as `$(ls -t *.log | head -3)` can give. Undefined for any other, and for a quoted
 * one that could be several lines. A quoted one can also be the empty word.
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
  if (!quoted || !names) return names;
  return names.length <= 1 || PICKS_ONE_LINE.test(spelled(stages.at(-1))) ? [...names, ""] : undefined;
}

/** What a substitution such as `$(date +%F)` prints: one line, which depends on no file of the project. */
export async function substitutedFact(
  { script }: CommandExpansionPart,
  folder: string,
  view: ShellView,
): Promise<string | undefined> {
  const [only, ...more] = script?.commands ?? [];
  const node = more.length === 0 && !only?.background ? only?.command : undefined;
  if (!isPlainCall(node) || !TELLS_FACT.test(spelled(node))) return undefined;
  const line = (await outputOf(callOf(node, folder), folder, view, () => true))?.replace(/\n$/, "");
  return line && !/[\uFFFD\0\x01\n]/.test(line) ? line : undefined;
}

/** All that the first stage lists, since the others only pick from that. */
export async function namesFrom(
  [first, ...filters]: readonly SyntaxNode[],
  separator: Separator,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  if (!isPlainCall(first) || (separator === "\0" && filters.length > 0)) return undefined;
  if (!filters.every((filter) => PICKS_LINES.some((picks) => picks.test(spelled(filter))))) return undefined;
  return listedBy(callOf(first, folder), separator, folder, view);
}

function callOf({ name, args }: Command, folder: string): Call {
  return {
    text: "",
    assignments: [],
    words: name ? [name, ...args].map(shellWord) : [],
    fed: false,
    folders: [folder],
  };
}

/** The names that a call of find, ls, `grep -l` or the like prints. */
export async function listedBy(
  call: Call,
  separator: Separator,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  const output = await outputOf(call, folder, view, (args) => listsFiles(call, args));
  return output === undefined ? undefined : namesIn(output, separator);
}

/** Runs a call that is `wanted` with its arguments, if it may run unasked anyway. */
async function outputOf(
  call: Call,
  folder: string,
  view: ShellView,
  wanted: (args: readonly Argument[]) => boolean,
): Promise<string | undefined> {
  const { workspace, context, env } = view;
  const [program, ...words] = call.words;
  // Nothing is run to find out what the listing itself is given, and a loop's values would all be given at once.
  const variables = new Map([...(view.variables ?? [])].filter(([, { loops }]) => !loops));
  const plain = { ...view, namesOf: undefined, variables };
  const args = (await expandWords(words, folder, plain))?.args;
  if (!program || !args || !wanted(args)) return undefined;
  const verdict = await harmlessCall(call, plain);
  if (!verdict?.onlyReads || verdict.obstacle || !verdict.restrictions) return undefined;
  for (const { scope } of verdict.restrictions) if (!(await context.permitted(scope))) return undefined;
  const file = await programFile(program.value, folder, view);
  if (!file) return undefined;
  const options = { cwd: folder, env, signal: context.signal, timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
  const result = await workspace.run([file.path, ...args.map(({ text }) => text)], options).catch(() => undefined);
  context.signal.throwIfAborted();
  return result && !result.timedOut && !result.truncated ? result.stdout : undefined;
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
