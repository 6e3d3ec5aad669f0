import { fallBackTo, splitRule, type ToolContext } from "@gaia/core";
import { resolve } from "@gaia/core/path";
import { shellState } from "../shell/conversation-shell.ts";
import { listed, option, programName } from "./argument-tests.ts";
import { cmdMayWrite, cmdPaths, cmdWords, runsInCmd } from "./cmd-command.ts";
import { commandParts, type Folders, type ShellPlace } from "./command-parts.ts";
import { expandWords, UNKNOWN } from "./expand-word.ts";
import { innerCommands } from "./inner-commands.ts";
import { NOT_COVERED_BY_NAME, ruleFor, WITH_SUBCOMMANDS } from "./program-rules.ts";
import { pathFrom } from "./shell-paths.ts";
import { type ShellView, shellView } from "./shell-view.ts";
import type { ShellWord } from "./shell-word.ts";

const MAX_DEPTH = 8;
const MAX_WORDS = 2000;
/** These run text or files that are no shell syntax here. */
const RUNS_CODE = "alias hash python node perl ruby php lua make";

/** What deny rules make of a command. */
export interface DenyVerdict {
  /** The rule that it falls under, and a sentence on how if that is not plain. */
  denied?: { rule: string; because?: string };
  /** The parts that run something which their text does not show. */
  unseen: string[];
  /** Set under cmd.exe, where a command has no footprint. `write:` rules are held against these paths instead. */
  mayWrite?: { path: string; tree: boolean }[];
}

/** The programs that a command runs, wherever they stand. */
interface Found {
  calls: { words: readonly ShellWord[]; folders: Folders }[];
  inputs: { words: readonly ShellWord[]; folders: Folders }[];
  /** Each call as written, and as its words. */
  texts: Set<string>;
  unseen: Set<string>;
}

/** Holds a command against `run:`, `exact:` and `read:` deny rules, looking through wrappers and into `sh -c`. */
export async function deniedCommand(
  command: string,
  rules: readonly string[],
  context: ToolContext,
): Promise<DenyVerdict> {
  const view = await shellView(context, (await shellState(context.state)).redefined);
  const found: Found = { calls: [], inputs: [], texts: new Set([command.trim()]), unseen: new Set() };
  const inCmd = await runsInCmd(context.workspace);
  if (inCmd) found.unseen.add("cmd.exe");
  else gather(command, view, found, 0);
  const written = inCmd ? cmdWords(command) : command.replace(/["'\\]/g, "").split(/[^\w.+-]+/);
  const mentioned = new Set([...written, ...written.map(programName)]);
  const unseen = [...found.unseen];
  for (const rule of rules) {
    const { kind, value } = splitRule(rule);
    const words = value.split(" ");
    if (kind === "exact" && found.texts.has(value)) return { denied: { rule }, unseen };
    if (kind !== "run") continue;
    if (
      found.calls.some((call) =>
        fitsRule(
          call.words.map((word) => word.value),
          value,
        ),
      )
    )
      return { denied: { rule }, unseen };
    if (unseen.length > 0 && words.every((word, index) => mentioned.has(index === 0 ? programName(word) : word)))
      return { denied: { rule, because: `It names ${value}, and what ${unseen[0]} runs cannot be told.` }, unseen };
  }
  const mayWrite = inCmd ? cmdMayWrite(written, view.cwd) : undefined;
  if (!view.policy.denies) return { unseen, mayWrite };
  const paths = inCmd ? cmdPaths(written, view.cwd) : await pathsNamed(found, view);
  const real = await Promise.all(paths.map((path) => view.workspace.realPath(path).catch(fallBackTo(path))));
  const rule = real.map((path) => view.policy.denyRule(path)).find(Boolean);
  return { denied: rule === undefined ? undefined : { rule }, unseen: [...found.unseen], mayWrite };
}

/** Whether a program and its arguments fall under a rule: they hold its words in order, and its options anywhere. */
function fitsRule([program = "", ...args]: readonly string[], rule: string): boolean {
  const [name = "", ...wanted] = rule.split(" ");
  if (programName(program) !== programName(name)) return false;
  let from = 0;
  return wanted.every((word) => {
    if (word.startsWith("--")) return args.some((arg) => arg.startsWith(word)) || option("", word.slice(2))(args);
    if (word.startsWith("-")) return args.includes(word) || [...word.slice(1)].every((letter) => option(letter)(args));
    from = args.indexOf(word, from) + 1;
    return from > 0;
  });
}

function gather(script: string, place: ShellPlace, found: Found, depth: number): void {
  const { calls, openings, parsed } = commandParts(script, place);
  if (!parsed) found.unseen.add("a part that cannot be parsed");
  for (const { target, folders, readable } of openings) if (readable) found.inputs.push({ words: [target], folders });
  const note = (words: readonly ShellWord[], folders: Folders, level: number): void => {
    const [program, ...args] = words;
    if (!program) return;
    found.calls.push({ words, folders });
    found.texts.add(words.map(({ value }) => value).join(" "));
    const inner = level < MAX_DEPTH ? innerCommands(program.value, args) : { own: args, unknown: true };
    const seenInto = inner.commands !== undefined || inner.script !== undefined;
    if (inner.unknown || (!seenInto && hidesWhatItRuns(program, args, place))) found.unseen.add(program.value);
    for (const command of inner.commands ?? []) note(command, folders, level + 1);
    if (inner.script !== undefined)
      gather(inner.script, { ...place, cwd: folders?.at(-1) ?? place.cwd }, found, level + 1);
  };
  for (const { words, folders, text } of calls) {
    found.texts.add(text);
    note(words, folders, depth);
  }
}

function hidesWhatItRuns(program: ShellWord, args: readonly ShellWord[], { redefined }: ShellPlace): boolean {
  const name = programName(program.value);
  const isScript = program.value.includes("/") && !/^(\/usr(\/local)?)?\/s?bin\//.test(program.value);
  const runsAnother = ruleFor(
    NOT_COVERED_BY_NAME,
    name,
    args.map(({ value }) => value),
  )?.reason.includes("runs");
  return (
    program.dependsOn !== "nothing" ||
    program.value.includes("{}") ||
    isScript ||
    listed(RUNS_CODE, name) ||
    (listed(WITH_SUBCOMMANDS, name) && (args[0]?.dependsOn ?? "nothing") !== "nothing") ||
    Boolean(runsAnother || redefined?.has(program.value))
  );
}

/** The paths that the words may name. Which of them are files is not known, so each is tried. */
async function pathsNamed({ calls, inputs, unseen }: Found, view: ShellView): Promise<string[]> {
  const paths = new Set<string>();
  for (const { words, folders } of [...calls, ...inputs]) {
    for (const folder of folders ?? [view.cwd]) {
      for (const word of words.slice(0, MAX_WORDS)) {
        const texts = (await expandWords([word], folder, view))?.args.map(({ text }) => text) ?? [word.value];
        for (const text of texts.flatMap((each) => [
          each,
          each.replace(/^.*[=@:]/s, ""),
          each.replace(/^[^=]*=/, ""),
        ])) {
          if (text === "" || text.includes(UNKNOWN)) continue;
          const path = pathFrom(folder, text, view);
          if (path !== undefined) paths.add(resolve(path));
          else if (/^(?!\/dev\/)([\\/]|\.\.|[a-z]:)/i.test(text)) unseen.add(text);
        }
      }
    }
  }
  return [...paths];
}
