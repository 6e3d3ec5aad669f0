import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { expandWords } from "./expand-word.ts";
import type { HarmlessUse } from "./harmless/harmless-use.ts";
import { hasOption, matchUse, valuesOf } from "./harmless/match-use.ts";
import { BUILTINS } from "./harmless/shell-uses.ts";
import { type HarmlessCall, harmlessCall, runsSystemProgram, tableEntry } from "./harmless-call.ts";
import { innerCommands } from "./inner-commands.ts";
import { listedBy, namesFrom, type Separator } from "./name-lists.ts";
import type { ShellView } from "./shell-view.ts";
import type { ShellWord } from "./shell-word.ts";

const XARGS: HarmlessUse = {
  commands: "xargs",
  effect: "reads",
  syntax: { optionsFirst: true },
  options: "-0r -dILnP= --null --no-run-if-empty --max-args= --max-procs=",
  values: { "-d": /^(\\n|\n)$/, "-I": /^(\{\}|%|@|_)$/, "-P --max-procs": /^[1-9]\d?$/ },
  operands: "text",
};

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
