import { fallBackTo, type Scope, writeScope } from "@gaia/core";
import { resolve } from "@gaia/core/path";
import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { type Argument, expandWords } from "./expand-word.ts";
import { isSafeBranch, readingRepository, startsNoProgram, usesOwnRepository } from "./git-checks.ts";
import { hasOption, type MatchedUse, matchUse, valuesOf } from "./harmless/match-use.ts";
import { BUILTINS } from "./harmless/shell-uses.ts";
import { type Described, described, leadingOptions } from "./harmless/table.ts";
import { obstacleToLooking } from "./looking.ts";
import { programFile } from "./program-file.ts";
import { allOf, type Restrictions, readingContent, readingNames, readsAnything } from "./read-paths.ts";
import { pathFrom } from "./shell-paths.ts";
import type { ShellView } from "./shell-view.ts";

/** Programs that act whatever their arguments are, or that run the project's choice of code to find their version. */
const VERSION_NOT_HARMLESS = `halt poweroff reboot shutdown init telinit killall5 sulogin yarn pnpm corepack cargo rustc
  rustup mvn gradle bazel bundle rails rake pytest composer`;
const VERSION: Described = {
  subcommand: ["--version"],
  uses: [{ commands: "any --version", effect: "reads", operands: "none" }],
};
/** Variables that change what any program loads or how it reads its arguments. */
const STEERS_ALL = /^(LD_|DYLD_|GCONV_PATH$|POSIXLY_CORRECT$|HOME$|XDG_CONFIG_|BASH_ENV$|\w*PAGER$)/;
/** Those of single programs, where they do not start with the program's name. */
const STEERS: ReadonlyMap<string, RegExp> = new Map([
  ["rg", /^RIPGREP_/],
  ["kubectl", /^KUBE/],
  ["podman", /^CONTAINER/],
  ["systemctl", /^(SYSTEMD|DBUS)_/],
  ["journalctl", /^SYSTEMD_/],
]);

/** Assignments before a program that only choose how it sorts, or writes times. */
const PLAIN_SETTING = /^((LANG|LC_[A-Z]+)=(C|POSIX|(C|[a-z]{2}_[A-Z]{2})\.(UTF-8|utf8))|TZ=[A-Z]\w*(\/\w+)?)$/;
const GZIP_SUFFIXES = [".gz", ".z", "-z", "-gz", ".Z", "_z"];
const OWN_SETTINGS = "This repository's settings or hooks could make git run another program.";

/** A call that the table knows to be harmless where it would run. */
export interface HarmlessCall {
  /** Whether it changes nothing, and starts no other program. */
  onlyReads: boolean;
  /** Why it needs approval or a rule, though its use is one that reads. */
  obstacle?: string;
  /** The `run:` rules that cover it, the narrowest first. */
  rules: string[];
  /** Whether the first of them names this use, and not only its program, as `run:gcc` does for `gcc --version`. */
  named: boolean;
  /** What it would read that needs a `read:` rule as well. If that cannot be told, the rules do not cover it. */
  restrictions: Restrictions;
}

/** What the table says of a call's program and subcommand, and how many words those take. */
export function tableEntry({ words }: Call): (Described & { name: string; length: number }) | undefined {
  const [written = "", ...args] = words.map((word) => (word.dependsOn === "nothing" ? word.value : ""));
  const name = written.replace(/^(\/usr(\/local)?)?\/s?bin\//, "");
  const skipped = leadingOptions(name, args);
  const asksVersion = args.join(" ") === "--version" && !name.includes("/") && !listed(BUILTINS, name);
  const found = asksVersion ? VERSION : described([name, ...args.slice(skipped)]);
  const known = words.slice(1, 1 + skipped).every((word) => word.dependsOn === "nothing");
  return found && known ? { ...found, name, length: 1 + skipped + found.subcommand.length } : undefined;
}

/** Whether a call runs the system's program of its name, with nothing to make that act in another way. */
export async function runsSystemProgram(call: Call, view: ShellView): Promise<boolean> {
  const written = call.words[0]?.value ?? "";
  const name = written.slice(written.lastIndexOf("/") + 1);
  if (view.redefined?.has(written) || !call.assignments.every(({ text }) => PLAIN_SETTING.test(text))) return false;
  const steers = (variable: string): boolean =>
    STEERS_ALL.test(variable) ||
    variable.startsWith(`${name.toUpperCase()}_`) ||
    Boolean(STEERS.get(name)?.test(variable));
  if (!listed(BUILTINS, name) && view.changedVariables.some(steers)) return false;
  if (listed(BUILTINS, written)) return true;
  const files = await Promise.all((call.folders ?? [undefined]).map((folder) => programFile(written, folder, view)));
  return files.every((file) => file?.origin !== "project" && file?.origin !== "other");
}

/** Judges a call by the table, in each folder that it may run in. Undefined unless it is harmless in all of them. */
export async function harmlessCall(call: Call, view: ShellView): Promise<HarmlessCall | undefined> {
  const entry = tableEntry(call);
  const written = call.words[0]?.value ?? "";
  if (!entry || !(await runsSystemProgram(call, view))) return undefined;
  const { name, subcommand, uses } = entry;
  const names = subcommand.filter((word) => !word.startsWith("-"));
  const rules = [written, ...names].map((_, count) => `run:${[written, ...names.slice(0, count)].join(" ")}`).reverse();

  const procps = uses.some(({ procpsOnly }) => procpsOnly) && (await hasProcps(view));
  const usable = uses.filter(({ procpsOnly }) => !procpsOnly || procps);
  const verdict: HarmlessCall = { onlyReads: true, rules, named: names.length === subcommand.length, restrictions: [] };
  for (const folder of call.folders ?? [undefined]) {
    // A home-made script often ignores its arguments, and would simply do its job.
    if (uses === VERSION.uses) {
      const isScript = (await programFile(written, folder, view))?.origin === "script";
      if (isScript || listed(VERSION_NOT_HARMLESS, name)) return undefined;
    }
    // A use that takes any values loses by knowing a loop's, which stand for several words.
    const seen = uses.some(({ anyValues }) => anyValues) ? { ...view, variables: undefined, namesOf: undefined } : view;
    const expansion = await expandWords(call.words.slice(entry.length), folder, seen);
    const match = expansion && usable.map((use) => matchUse(use, expansion.args)).find(Boolean);
    if (!expansion || !match || !(await changesNothingElse(name, match, folder, view))) return undefined;
    const inOrder = matchInOrder(match, expansion.args, view);
    if (!inOrder || (expansion.fromList && !takesFiles(name, match))) return undefined;
    const reads = match.use.effect === "reads";
    const inert = reads && (name !== "git" || (await startsNoProgram(subcommand[0] ?? "", view.project, view)));
    verdict.onlyReads &&= inert;
    if (reads) verdict.obstacle ??= inert ? await obstacleToLooking(name, inOrder, folder, view) : OWN_SETTINGS;
    verdict.restrictions = allOf([
      verdict.restrictions,
      ...(await Promise.all(expansion.listed.map((path) => readingNames(path, folder, view)))),
      await readingOperands(match, folder, view),
      // Given no name at all, some programs take the current folder.
      expansion.fromList ? await readingOperands({ ...match, operands: [] }, folder, view) : [],
      inOrder === match ? [] : await readingOperands(inOrder, folder, view),
      match.use.repository && folder && (await decides(inert, rules, view))
        ? await readingRepository(subcommand[0] ?? "", match, folder, view)
        : [],
    ]);
  }
  return verdict;
}

/** Whether a use does no more with some of its operands than with all. Given no path, git shows every file. */
function takesFiles(name: string, { use }: MatchedUse): boolean {
  const reads = listed("files folders", use.operands) || listed("du df stat readlink realpath basename dirname", name);
  return reads && name !== "git";
}

async function hasProcps({ workspace, installed, context: { signal } }: ShellView): Promise<boolean> {
  const ps = await installed.find("ps");
  const options = { cwd: "/", env: installed.env, signal, timeoutMs: 10_000 };
  return ps !== undefined && (await workspace.run([ps, "--version"], options)).stdout.includes("procps");
}

/** The programs of macOS and the BSDs take all after the first operand for files, options or not. */
function matchInOrder(match: MatchedUse, args: readonly Argument[], view: ShellView): MatchedUse | undefined {
  const { use } = match;
  const gnu = view.workspace.system.platform === "linux";
  if (gnu || use.syntax || !["files", "folders", "new paths"].includes(use.operands)) return match;
  const inOrder = matchUse({ ...use, syntax: { optionsFirst: true } }, args);
  if (inOrder?.operands.length === match.operands.length && inOrder.script === match.script) return match;
  return use.effect === "reads" ? inOrder : undefined;
}

/** Whether git may be asked what a call would show, in a run where the answer matters. */
async function decides(inert: boolean, rules: readonly string[], view: ShellView): Promise<boolean> {
  return (inert || (await view.context.permitted(rules))) && !(await readsAnything(view));
}

async function changesNothingElse(
  name: string,
  { use, operands, beforeDashes }: MatchedUse,
  folder: string | undefined,
  view: ShellView,
): Promise<boolean> {
  const { workspace } = view;
  const [first = ""] = operands;
  if (name === "git" && (folder === undefined || !(await usesOwnRepository(folder, view)))) return false;
  switch (use.operands) {
    case "branch":
      return beforeDashes === undefined && isSafeBranch(first, view);
    case "next folder": {
      if (folder === undefined || !first.includes("..")) return true;
      const next = pathFrom(folder, first, view);
      if (next === undefined) return false;
      // Where `link/..` means two folders, bash may end up in either.
      const both = [next, resolve(next)].map((path) => workspace.realPath(path).catch(fallBackTo(path)));
      return (await both[0]) === (await both[1]);
    }
    case "new paths": {
      // A later glob would hand such a name to a program as an option.
      if (folder === undefined || operands.some((path) => /(^|\/)-|^\/+(proc|dev)\//.test(path))) return false;
      const paths = operands.map((operand) => pathFrom(folder, operand, view));
      const scopes = await Promise.all(paths.map((path) => (path === undefined ? [] : writeScope(workspace, path))));
      return scopes.every((scope: Scope) => scope.includes("write:."));
    }
    default:
      return true;
  }
}

async function readingOperands(match: MatchedUse, folder: string | undefined, view: ShellView): Promise<Restrictions> {
  const { use, options, operands } = match;
  const depths = valuesOf(match, use.depth);
  const recursive =
    hasOption(match, use.recursive) && !(depths.length > 0 && depths.every((each) => /^[01]$/.test(each)));
  const found: Restrictions[] = [];
  for (const file of options.flatMap(({ takes, values }) => (takes === "=FILE" ? values : []))) {
    found.push(await readingContent(file, folder, view));
  }
  const paths = operands.length === 0 && (recursive || use.operands === "folders") ? ["."] : operands;
  const walk = {
    followsLinks: hasOption(match, use.followsLinks),
    files: valuesOf(match, use.filters?.files),
    notFiles: valuesOf(match, use.filters?.notFiles),
    notFolders: valuesOf(match, use.filters?.notFolders),
  };
  for (const path of paths) {
    if (use.operands === "folders") found.push(await readingNames(path, folder, view, recursive));
    if (use.operands === "files") found.push(await readingContent(path, folder, view, recursive ? walk : undefined));
    // Where a file is missing, gzip tries its name with each of these.
    const packed = use.addsSuffix ? pathFrom(folder, path, view) : undefined;
    if (packed !== undefined && !(await view.workspace.stat(packed).catch(fallBackTo(undefined))))
      for (const suffix of GZIP_SUFFIXES) found.push(await readingContent(path + suffix, folder, view));
    if (found.includes(undefined)) break;
  }
  return allOf(found);
}
