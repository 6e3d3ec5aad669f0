import { resolve } from "node:path";
import { type ReadRestriction, writeScope } from "@gaia/core";
import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { type Argument, expandWords } from "./expand-word.ts";
import { isSafeBranch, readingRepository, usesOwnRepository } from "./git-checks.ts";
import type { HarmlessUse } from "./harmless/harmless-use.ts";
import { hasOption, type MatchedUse, matchUse, valuesOf } from "./harmless/match-use.ts";
import { BUILTINS } from "./harmless/shell-uses.ts";
import { type Described, described, leadingOptions } from "./harmless/table.ts";
import { programFile } from "./program-file.ts";
import { allOf, type Restrictions, readingContent, readingNames } from "./read-paths.ts";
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

/** A call that the table knows to be harmless where it would run. */
export interface HarmlessCall {
  effect: HarmlessUse["effect"];
  /** The `run:` rules that cover it, the narrowest first. */
  rules: string[];
  /** Whether the first of them names this use, and not only its program, as `run:gcc` does for `gcc --version`. */
  named: boolean;
  /** What it would read that needs a `read:` rule as well. */
  restrictions: ReadRestriction[];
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

/** Judges a call by the table, in each folder that it may run in. Undefined unless it is harmless in all of them. */
export async function harmlessCall(call: Call, view: ShellView): Promise<HarmlessCall | undefined> {
  const entry = tableEntry(call);
  const written = call.words[0]?.value ?? "";
  if (!entry || call.assignments.length > 0 || view.redefined?.has(written)) return undefined;
  const { name, subcommand, uses } = entry;
  const steers = (variable: string): boolean =>
    STEERS_ALL.test(variable) ||
    variable.startsWith(`${name.toUpperCase()}_`) ||
    Boolean(STEERS.get(name)?.test(variable));
  if (!listed(BUILTINS, name) && view.changedVariables.some(steers)) return undefined;
  const names = subcommand.filter((word) => !word.startsWith("-"));
  const rules = [written, ...names].map((_, count) => `run:${[written, ...names.slice(0, count)].join(" ")}`).reverse();

  const verdict: HarmlessCall = { effect: "reads", rules, named: names.length === subcommand.length, restrictions: [] };
  for (const folder of call.folders ?? [undefined]) {
    const origin = listed(BUILTINS, written) ? undefined : (await programFile(written, folder, view))?.origin;
    if (origin === "project" || origin === "other") return undefined;
    // A home-made script often ignores its arguments, and would simply do its job.
    if (uses === VERSION.uses && (origin === "script" || listed(VERSION_NOT_HARMLESS, name))) return undefined;
    const expansion = await expandWords(call.words.slice(entry.length), folder, view);
    const usable = uses.filter(({ linuxOnly }) => !linuxOnly || view.workspace.system.platform === "linux");
    const match = expansion && usable.map((use) => matchUse(use, expansion.args)).find(Boolean);
    if (!expansion || !match || !(await changesNothingElse(name, match, folder, view))) return undefined;
    const inOrder = matchInOrder(match, expansion.args, view);
    if (!inOrder) return undefined;
    const restrictions = allOf([
      ...(await Promise.all(expansion.listed.map((path) => readingNames(path, folder, view)))),
      await readingOperands(match, folder, view),
      inOrder === match ? [] : await readingOperands(inOrder, folder, view),
      match.use.repository && folder && (await decides(rules, view))
        ? await readingRepository(subcommand[0] ?? "", match, folder, view)
        : [],
    ]);
    if (!restrictions) return undefined;
    verdict.restrictions.push(...restrictions);
    if (match.use.effect === "changes") verdict.effect = "changes";
  }
  return verdict;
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

/** Whether one of these rules is held, in a run where not everything is allowed. */
async function decides(rules: readonly string[], { context }: ShellView): Promise<boolean> {
  return (await context.permitted(rules)) && !(await context.permitted([]));
}

async function changesNothingElse(
  name: string,
  { use, operands, beforeDashes }: MatchedUse,
  folder: string | undefined,
  view: ShellView,
): Promise<boolean> {
  const { workspace } = view;
  const [first = ""] = operands;
  const pathOf = (operand: string): string => (operand.startsWith("/") ? operand : `${folder}/${operand}`);
  if (name === "git" && (folder === undefined || !(await usesOwnRepository(folder, view)))) return false;
  switch (use.operands) {
    case "branch":
      return beforeDashes === undefined && isSafeBranch(first, view);
    case "next folder": {
      if (folder === undefined || !first.includes("..")) return true;
      // Where `link/..` means two folders, bash may end up in either.
      const both = [pathOf(first), resolve(folder, first)].map((path) => workspace.realPath(path).catch(() => path));
      return (await both[0]) === (await both[1]);
    }
    case "new paths": {
      // A later glob would hand such a name to a program as an option.
      if (folder === undefined || operands.some((path) => /(^|\/)-|^\/+(proc|dev)\//.test(path))) return false;
      const scopes = await Promise.all(operands.map((path) => writeScope(workspace, pathOf(path))));
      return scopes.every((scope) => scope.includes("write:."));
    }
    default:
      return true;
  }
}

async function readingOperands(match: MatchedUse, folder: string | undefined, view: ShellView): Promise<Restrictions> {
  const { use, options, operands } = match;
  const recursive = hasOption(match, use.recursive);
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
    if (found.includes(undefined)) break;
  }
  return allOf(found);
}
